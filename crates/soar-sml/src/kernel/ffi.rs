//! Owning types over `soar-sys`. This is the crate's only `unsafe` code.
//!
//! An [`Embedded`] kernel holds the process-wide lock, and everything else here is made from one and
//! cannot leave its thread.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::ptr::{self, NonNull};
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};

use soar_sys as sys;

use super::Phase;
use super::connection::{Connection, Element, Listen, Node};
use super::message::{self, Request};
use super::value::{Identifier, Value};
use crate::error::{Error, Result};
use crate::library::Library;
use crate::link::output_mirror::OutputMirror;

/// The right to call Soar, and the library that has been loaded, if any. Two copies of Soar would
/// share some of their singletons, so there is only ever one.
static SOAR: Mutex<Option<PathBuf>> = Mutex::new(None);

thread_local! {
    #[allow(clippy::missing_const_for_thread_local, reason = "it misreads this for MinGW")]
    static HOLDS_SOAR: Cell<bool> = const { Cell::new(false) };
}

/// A kernel in this process.
pub(crate) struct Embedded {
    kernel: NonNull<sys::SoarKernel>,
    /// Its context points to the [`Listen`] of the innermost call in progress, or is null.
    listener: NonNull<sys::SoarListener>,
    _lock: MutexGuard<'static, Option<PathBuf>>,
}

impl Embedded {
    /// Waits for other threads to finish with Soar, loads it if need be, and makes a kernel.
    pub(crate) fn open(library: &Library) -> Result<Self> {
        if HOLDS_SOAR.get() {
            return Err(Error::KernelExists);
        }
        // A panic drops its kernel in good order, so poison means nothing here.
        let mut lock = SOAR.lock().unwrap_or_else(PoisonError::into_inner);
        let identity = library.path().canonicalize().unwrap_or_else(|_| library.path().to_owned());
        match &*lock {
            Some(loaded) if *loaded == identity => {}
            Some(loaded) => return Err(Error::OtherLibraryLoaded(loaded.clone())),
            None => {
                let c_path = |path: &Path| CString::new(path.as_os_str().as_encoded_bytes());
                for dependency in library.dependencies() {
                    // SAFETY: the lock is held, and the path is a C string.
                    unsafe { sys::soar_preload(c_path(&dependency)?.as_ptr()) }
                }
                let path = c_path(library.path())?;
                // SAFETY: the lock is held, and nothing has been loaded yet.
                if !unsafe { sys::soar_load(path.as_ptr()) } {
                    return Err(Error::Load { path: library.path().to_owned(), cause: failure() });
                }
                *lock = Some(identity);
            }
        }

        let listener = sys::SoarListener { listen: Some(on_message), context: ptr::null_mut() };
        let listener = NonNull::from(Box::leak(Box::new(listener)));
        // SAFETY: the library is loaded, and the listener is freed only after the kernel.
        let kernel = NonNull::new(unsafe { sys::soar_kernel_new(listener.as_ptr()) });
        let kernel = kernel.ok_or_else(|| Error::Exception(failure()))?;
        HOLDS_SOAR.set(true);
        Ok(Self { kernel, listener, _lock: lock })
    }

    /// Sends a message and returns the reply. `listen` may send messages in its turn.
    pub(crate) fn send(
        &self,
        message: EmbeddedElement<'_>,
        mut listen: Listen<'_, '_>,
    ) -> Result<EmbeddedElement<'_>> {
        let message = ManuallyDrop::new(message);
        // SAFETY: the kernel consumes the message. `listen` is reachable from the listener only
        // until this call returns, and a nested call hides it, so it is never entered twice.
        let reply = unsafe {
            let context = &raw mut (*self.listener.as_ptr()).context;
            let outer = context.replace((&raw mut listen).cast());
            let reply = sys::soar_kernel_send(self.kernel.as_ptr(), message.raw.as_ptr());
            context.write(outer);
            if sys::soar_has_thrown() {
                return Err(Error::Exception(failure()));
            }
            reply
        };
        EmbeddedElement::own(reply).ok_or_else(|| Error::Command("Soar did not answer".into()))
    }

    pub(crate) fn element(&self, tag: &'static CStr) -> Result<EmbeddedElement<'_>> {
        // SAFETY: the tag is static, as the shim requires.
        EmbeddedElement::own(unsafe { sys::soar_element_new(tag.as_ptr()) })
            .ok_or_else(|| Error::Exception(failure()))
    }

    /// `None` if the text is malformed. Soar's parser recurses, so the caller bounds the nesting.
    pub(crate) fn parse(&self, xml: &CStr) -> Option<EmbeddedElement<'_>> {
        // SAFETY: the lock is held, and the text is copied.
        EmbeddedElement::own(unsafe { sys::soar_element_parse(xml.as_ptr()) })
    }

    pub(crate) fn has_direct_input(&self) -> bool {
        // SAFETY: the lock is held.
        unsafe { sys::soar_has_direct_input() }
    }

    /// Sends a command while Soar prints an agent's floats with all their digits, and says with the
    /// reply whether it did. Neither the command nor `listen` may destroy the agent.
    pub(crate) fn send_with_exact_floats(
        &self,
        version: &str,
        agent: &CStr,
        command: EmbeddedElement<'_>,
        listen: Listen<'_, '_>,
    ) -> Result<(EmbeddedElement<'_>, bool)> {
        let is_known = Library::VERSIONS.contains(&version) && self.has_direct_input();
        // SAFETY: the shim knows the layout of this version, and the agent outlives the command.
        let has_begun = is_known
            && unsafe {
                let agent = sys::soar_agent_find(agent.as_ptr());
                !agent.is_null() && sys::soar_floats_begin(agent, Some(write_float))
            };
        let reply = self.send(command, listen);
        // SAFETY: it ends only what has begun.
        let is_exact = has_begun && unsafe { sys::soar_floats_end() };
        Ok((reply?, is_exact))
    }
}

unsafe extern "C" fn write_float(value: f64, text: *mut c_char) {
    // SAFETY: the shim gives 32 bytes.
    let text = unsafe { &mut *text.cast::<[u8; 32]>() };
    // The longest literal has 24 bytes.
    let literal = float_literal(value);
    text.fill(0);
    text[..literal.len()].copy_from_slice(literal.as_bytes());
}

/// The shortest text that Soar reads as this float.
fn float_literal(number: f64) -> String {
    // Soar refuses to read a number below 1e-308.
    let text = format!("{:?}", if number.is_subnormal() { 0.0 } else { number });
    // It reads a number as a float only if it has a point.
    if text.contains('.') { text } else { text.replace('e', ".0e") }
}

impl Drop for Embedded {
    fn drop(&mut self) {
        // SAFETY: no call is in progress, since each borrows `self`. The listener came from a box.
        unsafe {
            sys::soar_kernel_free(self.kernel.as_ptr());
            drop(Box::from_raw(self.listener.as_ptr()));
        }
        HOLDS_SOAR.set(false);
    }
}

/// A panic would abort the process here rather than unwind through Soar, so runs catch the panics
/// of their callers' code before they get this far.
unsafe extern "C" fn on_message(
    context: *mut c_void,
    message: *const sys::SoarElement,
) -> *mut sys::SoarElement {
    // SAFETY: `send` keeps the context either null or pointing to its live `Listen`.
    let listen = unsafe { context.cast::<Listen<'_, '_>>().as_mut() };
    let message = Node::Embedded(EmbeddedNode { raw: message, owner: PhantomData });
    match listen.and_then(|listen| listen(message)) {
        // The kernel takes over the response's reference.
        Some(Element::Embedded(response)) => ManuallyDrop::new(response).raw.as_ptr(),
        _ => ptr::null_mut(),
    }
}

fn failure() -> String {
    // SAFETY: every caller holds the lock, and the shim's buffer always holds a C string.
    unsafe { CStr::from_ptr(sys::soar_failure()) }.to_string_lossy().into_owned()
}

/// An XML element that Soar's library holds for us.
pub(crate) struct EmbeddedElement<'c> {
    raw: NonNull<sys::SoarElement>,
    connection: PhantomData<&'c Embedded>,
}

impl EmbeddedElement<'_> {
    fn own(raw: *mut sys::SoarElement) -> Option<Self> {
        Some(Self { raw: NonNull::new(raw)?, connection: PhantomData })
    }

    pub(crate) fn set_attribute(&mut self, name: &'static CStr, value: &CStr) {
        // SAFETY: the element is live, the name is static and the value is copied.
        unsafe { sys::soar_element_set_attribute(self.raw.as_ptr(), name.as_ptr(), value.as_ptr()) }
    }

    pub(crate) fn set_text(&mut self, text: &CStr) {
        // SAFETY: the element is live and the text is copied.
        unsafe { sys::soar_element_set_text(self.raw.as_ptr(), text.as_ptr()) }
    }

    pub(crate) fn append(&mut self, child: Self) {
        // SAFETY: both are live, and the parent takes over the child's reference.
        unsafe {
            sys::soar_element_append(self.raw.as_ptr(), ManuallyDrop::new(child).raw.as_ptr())
        }
    }

    pub(crate) fn node(&self) -> EmbeddedNode<'_> {
        EmbeddedNode { raw: self.raw.as_ptr(), owner: PhantomData }
    }
}

impl Drop for EmbeddedElement<'_> {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference.
        unsafe { sys::soar_element_release(self.raw.as_ptr()) }
    }
}

/// An XML element that is borrowed from Soar's library. A missing string reads as empty.
#[derive(Clone, Copy)]
pub(crate) struct EmbeddedNode<'a> {
    raw: *const sys::SoarElement,
    owner: PhantomData<&'a sys::SoarElement>,
}

impl<'a> EmbeddedNode<'a> {
    /// # Safety
    /// `text` is null, or a C string that lives as long as the element.
    unsafe fn bytes(text: *const c_char) -> &'a [u8] {
        // SAFETY: as the caller promises.
        if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() }
    }

    pub(crate) fn tag(self) -> &'a [u8] {
        // SAFETY: the element is live for 'a, and owns the string.
        unsafe { Self::bytes(sys::soar_element_tag(self.raw)) }
    }

    pub(crate) fn text(self) -> &'a [u8] {
        // SAFETY: as above.
        unsafe { Self::bytes(sys::soar_element_text(self.raw)) }
    }

    pub(crate) fn attribute(self, name: &CStr) -> &'a [u8] {
        // SAFETY: as above.
        unsafe { Self::bytes(sys::soar_element_attribute(self.raw, name.as_ptr())) }
    }

    pub(crate) fn to_xml(self) -> Vec<u8> {
        // SAFETY: the element is live, and the text is copied before it is freed.
        unsafe {
            let text = sys::soar_element_to_xml(self.raw);
            let xml = Self::bytes(text).to_vec();
            if !text.is_null() {
                sys::soar_xml_free(text);
            }
            xml
        }
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        // SAFETY: the element is live for 'a.
        let count = unsafe { sys::soar_element_child_count(self.raw) };
        (0..count).filter_map(move |index| {
            // SAFETY: the index is in range, and a child lives as long as its parent.
            let raw = unsafe { sys::soar_element_child(self.raw, index) };
            (!raw.is_null()).then_some(Self { raw, owner: PhantomData })
        })
    }
}

/// A value as the input functions take it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RawValue<'a> {
    String(&'a CStr),
    Int(i64),
    Float(f64),
    Id(&'a CStr),
}

/// An agent in the kernel. Only [`destroy`](Self::destroy) ends it before the kernel, which it
/// keeps alive.
pub(crate) struct AgentHandle {
    connection: Rc<Connection>,
    name: CString,
    /// Its kernel and itself, which are known only if its input takes the direct route.
    raw: Option<(NonNull<sys::SoarKernel>, NonNull<sys::SoarAgent>)>,
}

impl AgentHandle {
    /// No other agent may have this name.
    pub(crate) fn create(
        connection: &Rc<Connection>,
        name: &str,
        direct: bool,
        listen: Listen<'_, '_>,
    ) -> Result<Self> {
        let request = Request::new(connection, c"create_agent")?.argument(c"name", name)?;
        message::result(connection.send(request.finish()?, listen)?.node())?;
        let name = CString::new(name)?;
        let raw = match &**connection {
            Connection::Embedded(embedded) if direct && embedded.has_direct_input() => {
                // SAFETY: the function is there, and the name is a C string.
                let agent = unsafe { sys::soar_agent_find(name.as_ptr()) };
                NonNull::new(agent).map(|agent| (embedded.kernel, agent))
            }
            _ => None,
        };
        Ok(Self { connection: Rc::clone(connection), name, raw })
    }

    pub(crate) fn destroy(self, listen: Listen<'_, '_>) -> Result<()> {
        let request = Request::new(&self.connection, c"destroy_agent")?;
        let request = request.argument(c"agent", self.name.as_bytes())?.finish()?;
        message::result(self.connection.send(request, listen)?.node()).map(drop)
    }

    /// Makes the phase `to` its next in place of `from`, between runs, and says whether it could.
    pub(crate) fn set_phase(&self, from: Phase, to: Phase) -> bool {
        let Some((_, agent)) = self.raw else { return false };
        // SAFETY: the agent is live, and only a version whose layout the shim knows has the direct route.
        unsafe { sys::soar_agent_set_phase(agent.as_ptr(), from as c_int, to as c_int) }
    }

    #[inline]
    pub(crate) fn direct_input(&self) -> Option<DirectInput<'_>> {
        let (kernel, agent) = self.raw?;
        Some(DirectInput { kernel, agent, owner: PhantomData })
    }

    /// Has Soar keep a mirror up to date without building messages, and says whether it will.
    pub(crate) fn send_output_to(&mut self, mirror: &Rc<RefCell<OutputMirror>>) -> bool {
        let Some((_, agent)) = self.raw else { return false };
        let context = Rc::into_raw(Rc::clone(mirror)).cast_mut().cast();
        let reader =
            sys::SoarOutputReader { read: Some(on_output), release: Some(release_mirror), context };
        // SAFETY: the agent is live, and only a tested version takes the direct route. The shim owns
        // the context if it listens.
        unsafe {
            let is_listening = sys::soar_output_listen(agent.as_ptr(), reader);
            if !is_listening {
                release_mirror(context);
            }
            is_listening
        }
    }
}

unsafe extern "C" fn on_output(
    context: *mut c_void,
    agent: *mut sys::SoarAgent,
    first: *const sys::SoarOutputWme,
) {
    // SAFETY: the context holds a count of the mirror, and the list lasts for this call.
    let (mirror, first) = unsafe { (&*context.cast::<RefCell<OutputMirror>>(), first.as_ref()) };
    mirror.borrow_mut().take_in(first.map(|raw| OutputWme { raw, agent }));
}

unsafe extern "C" fn release_mirror(context: *mut c_void) {
    // SAFETY: the context came from `Rc::into_raw`, and is released once.
    drop(unsafe { Rc::from_raw(context.cast::<RefCell<OutputMirror>>()) });
}

/// An element in the kernel's list of all that is under an output link.
#[derive(Clone, Copy)]
pub(crate) struct OutputWme<'a> {
    raw: &'a sys::SoarOutputWme,
    agent: *mut sys::SoarAgent,
}

impl OutputWme<'_> {
    /// The last in the list is the element that holds the link itself.
    pub(crate) fn next(self) -> Option<Self> {
        // SAFETY: the whole list lives as long as this element.
        Some(Self { raw: unsafe { self.raw.next.as_ref() }?, ..self })
    }

    pub(crate) fn timetag(self) -> u64 {
        self.raw.timetag
    }

    /// Whether the host has added it, as it does a `^status`.
    pub(crate) fn is_input(self) -> bool {
        // SAFETY: the agent is live, since it has listed the element.
        unsafe { sys::soar_input_holds(self.agent, self.raw.timetag) }
    }

    pub(crate) fn id(self) -> Value {
        self.read(self.raw.id)
    }

    pub(crate) fn attribute(self) -> Value {
        self.read(self.raw.attribute)
    }

    pub(crate) fn value(self) -> Value {
        self.read(self.raw.value)
    }

    fn read(self, symbol: *const sys::SoarSymbol) -> Value {
        // SAFETY: the symbol is one of this element's.
        let value = unsafe { sys::soar_symbol_value(symbol) };
        match value.kind as u8 {
            b'd' => Value::Id(Identifier::new(value.letter as u8, value.integer.cast_unsigned())),
            b'i' => Value::Int(value.integer),
            b'f' => Value::as_reported(value.real),
            _ => {
                // SAFETY: the text is null, or lives as long as the symbol.
                let text = unsafe { EmbeddedNode::bytes(value.text) };
                Value::String(String::from_utf8_lossy(text).into_owned())
            }
        }
    }
}

/// Queues changes to one agent's input link without building messages.
pub(crate) struct DirectInput<'a> {
    kernel: NonNull<sys::SoarKernel>,
    agent: NonNull<sys::SoarAgent>,
    owner: PhantomData<&'a AgentHandle>,
}

impl DirectInput<'_> {
    #[inline]
    pub(crate) fn add(&self, id: &CStr, attribute: &CStr, value: RawValue<'_>, tag: i64) {
        let kernel = self.kernel.as_ptr();
        let agent = self.agent.as_ptr();
        let id = id.as_ptr();
        let attribute = attribute.as_ptr();
        // SAFETY: the agent is live while its handle is borrowed, and the strings are copied.
        unsafe {
            match value {
                RawValue::String(text) => {
                    sys::soar_input_add_string(kernel, agent, id, attribute, text.as_ptr(), tag);
                }
                RawValue::Int(n) => sys::soar_input_add_int(kernel, agent, id, attribute, n, tag),
                RawValue::Float(x) => {
                    sys::soar_input_add_float(kernel, agent, id, attribute, x, tag);
                }
                RawValue::Id(name) => {
                    sys::soar_input_add_id(kernel, agent, id, attribute, name.as_ptr(), tag);
                }
            }
        }
    }

    #[inline]
    pub(crate) fn remove(&self, tag: i64) {
        // SAFETY: the agent is live, and Soar ignores a tag that it does not know.
        unsafe { sys::soar_input_remove(self.kernel.as_ptr(), self.agent.as_ptr(), tag) }
    }

    /// Spares Soar its search for this element, if it is the next that is removed from its object.
    pub(crate) fn expect_removal(&self, tag: i64) {
        // SAFETY: the agent is live, only a tested version takes the direct route, and Soar calls
        // the host only while it is walking no list of elements.
        unsafe { sys::soar_input_expect_removal(self.agent.as_ptr(), tag) }
    }
}
