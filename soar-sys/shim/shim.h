// A flat C interface to a Soar library that is loaded at run time.
//
// This header includes nothing, so that bindgen needs no system headers.
#pragma once

extern "C" {

/// A kernel, seen through its embedded connection.
struct SoarKernel;
/// An agent, as the direct input functions take it.
struct SoarAgent;
/// A reference-counted XML element. SML messages are trees of these.
struct SoarElement;
/// A constant or an identifier in working memory.
struct SoarSymbol;

/// Hears one message from the kernel, which it only borrows. It gives the kernel a response, or null.
/// It must not unwind.
typedef SoarElement* (*SoarListen)(void* context, const SoarElement* message);

/// Where a kernel sends its messages. It must stay in place for as long as the kernel lives.
struct SoarListener {
    /// Called for each message.
    SoarListen listen;
    /// Passed to `listen`.
    void* context;
};

/// Writes a float as a C string into `text`, which has 32 bytes. It must not unwind.
typedef void (*SoarWriteFloat)(double value, char* text);

/// What a symbol stands for.
struct SoarValue {
    /// `s` for a string, `i` for an integer, `f` for a float, or `d` for an identifier.
    char kind;
    /// An identifier's letter.
    char letter;
    /// An integer, or an identifier's number.
    long long integer;
    /// A float.
    double real;
    /// A string, borrowed from the symbol.
    const char* text;
};

/// One of the elements under an output link, as the kernel lists them.
struct SoarOutputWme {
    /// The next element. The last in the list is the one that holds the link itself.
    const SoarOutputWme* next;
    /// Its identifier.
    const SoarSymbol* id;
    /// Its attribute.
    const SoarSymbol* attribute;
    /// Its value.
    const SoarSymbol* value;
    /// The kernel's time tag for it.
    unsigned long long timetag;
};

/// Borrows all the elements under an output link that has changed. It must not unwind.
typedef void (*SoarReadOutput)(void* context, SoarAgent* agent, const SoarOutputWme* first);
/// Frees a context. It must not unwind.
typedef void (*SoarRelease)(void* context);

/// Where an agent's output goes.
struct SoarOutputReader {
    /// Called in each output phase in which the link has changed, and during an init.
    SoarReadOutput read;
    /// Called when the agent is destroyed.
    SoarRelease release;
    /// Passed to both.
    void* context;
};

/// Loads a library that Soar needs and the system would not find, for good, if it can be loaded.
void soar_preload(const char* path);
/// Loads the library at `path` (UTF-8 on Windows), for good. On failure see `soar_failure`.
/// It must succeed, once, before anything else is called.
bool soar_load(const char* path);
/// Why loading failed, or the exception that Soar threw.
const char* soar_failure();
/// Whether Soar has thrown an exception. From then on every call fails without entering Soar.
bool soar_has_thrown();

/// Creates a kernel that runs on the caller's thread and opens no port. Null on failure.
SoarKernel* soar_kernel_new(SoarListener* listener);
/// Sends `message`, consuming it. The caller owns the reply, which is null on failure.
SoarElement* soar_kernel_send(SoarKernel* kernel, SoarElement* message);
/// Destroys a kernel and its agents.
void soar_kernel_free(SoarKernel* kernel);

/// Creates an element. `tag` is not copied and must be static. Null on failure.
SoarElement* soar_element_new(const char* tag);
/// Parses XML text into an element. Null if it is malformed.
SoarElement* soar_element_parse(const char* xml);
/// Gives up a reference to an element.
void soar_element_release(SoarElement* element);
/// Adds an attribute. `name` must be static; `value` is copied.
void soar_element_set_attribute(SoarElement* element, const char* name, const char* value);
/// Sets the element's text, which is copied.
void soar_element_set_text(SoarElement* element, const char* text);
/// Appends `child`, consuming it.
void soar_element_append(SoarElement* parent, SoarElement* child);
/// The element's tag, borrowed from it. May be null.
const char* soar_element_tag(const SoarElement* element);
/// An attribute's value, borrowed from the element. Null if there is none.
const char* soar_element_attribute(const SoarElement* element, const char* name);
/// The element's text, borrowed from it. May be null.
const char* soar_element_text(const SoarElement* element);
/// How many children the element has.
int soar_element_child_count(const SoarElement* element);
/// A child, borrowed from its parent.
const SoarElement* soar_element_child(const SoarElement* element, int index);
/// The element and its children as XML text, to be given to `soar_xml_free`. Null on failure.
char* soar_element_to_xml(const SoarElement* element);
/// Frees the result of `soar_element_to_xml`.
void soar_xml_free(char* xml);

/// Whether the library exports the direct input functions, which all that follow require.
bool soar_has_direct_input();
/// The agent with this name, valid until it is destroyed. Null on failure.
SoarAgent* soar_agent_find(const char* name);
/// Queues `(id ^attribute value)` for the next input phase, under the negative time tag `tag`.
void soar_input_add_string(SoarKernel* kernel, SoarAgent* agent, const char* id,
                           const char* attribute, const char* value, long long tag);
/// As `soar_input_add_string`, for an integer.
void soar_input_add_int(SoarKernel* kernel, SoarAgent* agent, const char* id,
                        const char* attribute, long long value, long long tag);
/// As `soar_input_add_string`, for a float.
void soar_input_add_float(SoarKernel* kernel, SoarAgent* agent, const char* id,
                          const char* attribute, double value, long long tag);
/// As `soar_input_add_string`, for an identifier: a new name creates one, a known name shares it.
void soar_input_add_id(SoarKernel* kernel, SoarAgent* agent, const char* id,
                       const char* attribute, const char* value, long long tag);
/// Queues the removal of the element that was added under `tag`.
void soar_input_remove(SoarKernel* kernel, SoarAgent* agent, long long tag);

/// Lets Soar find the element of `tag` at once, if it is the next that is removed from its object.
/// Soar must be 9.6.3 to 9.6.5.
void soar_input_expect_removal(SoarAgent* agent, long long tag);
/// Whether the element with this time tag of the kernel's was added as input.
bool soar_input_holds(SoarAgent* agent, unsigned long long timetag);
/// Gives an agent's output to `reader` from now on, and says whether it will. Call it once at most
/// for an agent. Soar must be 9.6.3 to 9.6.5.
bool soar_output_listen(SoarAgent* agent, SoarOutputReader reader);
/// Reads a symbol of a `SoarOutputWme`.
SoarValue soar_symbol_value(const SoarSymbol* symbol);

/// Has Soar print an agent's floats as `write` does, and says whether it will. Soar must be 9.6.3
/// to 9.6.5. If it will, the agent must live until `soar_floats_end` is called.
bool soar_floats_begin(SoarAgent* agent, SoarWriteFloat write);
/// Has Soar print floats as usual again, and says whether there was memory for all their texts.
bool soar_floats_end();

/// Makes the phase `to` an agent's next in place of `from`, and says whether it has. Phases have their
/// numbers in SML. Soar must be 9.6.3 to 9.6.5, and must not be running.
bool soar_agent_set_phase(SoarAgent* agent, int from, int to);
}
