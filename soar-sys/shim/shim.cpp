#include "shim.h"

#include <cstdio>
#include <exception>
#include <type_traits>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include "floats.h"
#include "links.h"

#if defined(RECYCLE) && defined(__GLIBC__)
#include "recycle.h"
#include "scanf.h"
#endif

#ifdef __MINGW64__
#include "mingw.h"
#endif

// The few C++ members that are needed are called as plain functions, with the object first.
// int64_t is `long` on Linux and `long long` elsewhere, and that shows in their names.
#if defined(_WIN32)
#define MANGLED(on_linux, on_macos, on_windows) on_windows
#elif defined(__APPLE__)
#define MANGLED(on_linux, on_macos, on_windows) on_macos
#else
#define MANGLED(on_linux, on_macos, on_windows) on_linux
#endif
#define MANGLED_ALIKE(on_unix, on_windows) MANGLED(on_unix, on_unix, on_windows)

namespace {

using Text = const char*;
using Receive = SoarElement* (*)(void*, SoarElement*, int);
template <typename Value>
using Add = void (*)(SoarKernel*, SoarAgent*, Text, Text, Value, long long);

constexpr int callers_thread = 1;
constexpr int no_port = 0;
constexpr int action_call = 1;
constexpr int action_close = 2;

struct {
    SoarKernel* (*connect)(void*, Receive, int, int);
    SoarElement* (*process)(SoarKernel*, SoarElement*, int);
    SoarElement* (*new_element)();
    SoarElement* (*parse)(Text);
    int (*release)(SoarElement*);
    bool (*set_tag)(SoarElement*, Text);
    bool (*add_attribute)(SoarElement*, Text, Text, bool);
    void (*set_text)(SoarElement*, Text, bool);
    void (*add_child)(SoarElement*, SoarElement*);
    Text (*tag)(const SoarElement*);
    Text (*attribute)(const SoarElement*, Text);
    Text (*text)(const SoarElement*);
    int (*child_count)(const SoarElement*);
    const SoarElement* (*child)(const SoarElement*, int);
    char* (*to_xml)(const SoarElement*, bool, bool);
    void (*delete_string)(char*);
    void* (*instance)();
    void (*init_instance)(void*, void*);

    SoarAgent* (*find_agent)(void*, Text);
    Add<Text> add_string;
    Add<long long> add_int;
    Add<double> add_float;
    Add<Text> add_id;
    void (*remove)(SoarKernel*, SoarAgent*, long long);
    uint64_t (*kernel_timetag)(SoarAgent*, long long);
    links::Wme* (*find_input)(SoarAgent*, uint64_t);
    void** (*find_callback)(floats::Agent*, int, Text);
} api;

bool has_direct_input = false;
struct Words {
    int in_list;
    int in_string;
} words;
bool has_thrown = false;
// A fixed buffer, because the likeliest exception is that memory has run out.
char failure[1024];

void fail(Text what, Text detail) { std::snprintf(failure, sizeof failure, "%s%s", what, detail); }

void caught(Text message) {
    if (!has_thrown) fail("", message ? message : "an exception of unknown type");
    has_thrown = true;
}

#ifdef __MINGW64__
template <typename Call>
void run_catching(Call call) {
    msvc::run_catching([](void* call) { (*static_cast<Call*>(call))(); }, &call, caught);
}
#else
template <typename Call>
void run_catching(Call call) noexcept {
    try {
        call();
    } catch (const std::exception& exception) {
        caught(exception.what());
    } catch (...) {
        caught(nullptr);
    }
}
#endif

// Runs `call`, or yields zero if it throws. Soar is not written to be unwound, so after one
// exception it is never entered again.
template <typename Call>
auto guarded(Call call) noexcept -> decltype(call()) {
    if constexpr (std::is_void_v<decltype(call())>) {
        if (!has_thrown) run_catching(call);
    } else {
        decltype(call()) result{};
        guarded([&] { result = call(); });
        return result;
    }
}

#ifdef _WIN32
void* open_library(Text path) {
    static wchar_t wide[32768];
    HMODULE library = nullptr;
    if (MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, 32768) != 0) {
        // The flag lets Soar.dll find the runtime libraries that lie beside it.
        library = LoadLibraryExW(wide, nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
    }
    if (library) return library;
    DWORD code = GetLastError();
    if (code == ERROR_MOD_NOT_FOUND) {
        // Windows does not say which one it lacks.
        bool has_runtime = LoadLibraryW(L"VCRUNTIME140.dll");
        fail("Windows cannot find ", has_runtime ? "a DLL that it needs" : "VCRUNTIME140.dll");
    } else if (code == ERROR_BAD_EXE_FORMAT) {
        fail("", "it is not a DLL for this kind of Windows");
    } else {
        std::snprintf(failure, sizeof failure, "Windows error %lu", code);
    }
    return nullptr;
}

void* find_symbol(void* library, Text name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}
#else
void* open_library(Text path) {
    void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) fail("", dlerror());
    return library;
}

void* find_symbol(void* library, Text name) { return dlsym(library, name); }
#endif

template <typename Function>
bool resolve(void* library, Function& function, Text name) {
    function = reinterpret_cast<Function>(find_symbol(library, name));
    if (!function) fail("it is not Soar 9.6, as it does not export ", name);
    return function != nullptr;
}

bool resolve_messages(void* library) {
    return resolve(library, api.connect, "sml_CreateEmbeddedConnection") &&
           resolve(library, api.process, "sml_ProcessMessage") &&
           resolve(library, api.new_element, "soarxml_NewElementXML") &&
           resolve(library, api.parse, "soarxml_ParseXMLFromString") &&
           resolve(library, api.release, "soarxml_ReleaseRef") &&
           resolve(library, api.set_tag, "soarxml_SetTagNameFast") &&
           resolve(library, api.add_attribute, "soarxml_AddAttributeFast") &&
           resolve(library, api.set_text, "soarxml_SetCharacterData") &&
           resolve(library, api.add_child, "soarxml_AddChild") &&
           resolve(library, api.tag, "soarxml_GetTagName") &&
           resolve(library, api.attribute, "soarxml_GetAttribute") &&
           resolve(library, api.text, "soarxml_GetCharacterData") &&
           resolve(library, api.child_count, "soarxml_GetNumberChildren") &&
           resolve(library, api.child, "soarxml_GetChild") &&
           resolve(library, api.to_xml, "soarxml_GenerateXMLString") &&
           resolve(library, api.delete_string, "soarxml_DeleteString") &&
           resolve(library, api.instance,
                   MANGLED_ALIKE("_Z15getSoarInstancev",
                                 "?getSoarInstance@@YAPEAVSoar_Instance@@XZ")) &&
           resolve(library, api.init_instance,
                   MANGLED_ALIKE("_ZN13Soar_Instance18init_Soar_InstanceEPN3sml6KernelE",
                                 "?init_Soar_Instance@Soar_Instance@@QEAAXPEAVKernel@sml@@@Z"));
}

// A member of sml::EmbeddedConnection whose first parameter is the agent.
#define ITANIUM(length, name, rest) \
    "_ZN3sml18EmbeddedConnection" #length #name "EP22Direct_AgentSML_Struct" rest
#define DIRECT(length, name, on_linux, on_macos, on_windows)                   \
    MANGLED(ITANIUM(length, name, on_linux), ITANIUM(length, name, on_macos), \
            "?" #name "@EmbeddedConnection@sml@@QEAAXPEAUDirect_AgentSML_Struct@@" on_windows)

bool resolve_direct_input(void* library) {
    return resolve(library, api.find_agent,
                   MANGLED_ALIKE("_ZN13Soar_Instance14Get_Agent_InfoEPKc",
                                 "?Get_Agent_Info@Soar_Instance@@QEAAPEAVAgentSML@sml@@PEBD@Z")) &&
           resolve(library, api.add_string,
                   DIRECT(19, DirectAddWME_String, "PKcS4_S4_l", "PKcS4_S4_x", "PEBD11_J@Z")) &&
           resolve(library, api.add_int,
                   DIRECT(16, DirectAddWME_Int, "PKcS4_ll", "PKcS4_xx", "PEBD1_J2@Z")) &&
           resolve(library, api.add_float,
                   DIRECT(19, DirectAddWME_Double, "PKcS4_dl", "PKcS4_dx", "PEBD1N_J@Z")) &&
           resolve(library, api.add_id,
                   DIRECT(11, DirectAddID, "PKcS4_S4_l", "PKcS4_S4_x", "PEBD11_J@Z")) &&
           resolve(library, api.remove, DIRECT(15, DirectRemoveWME, "l", "x", "_J@Z")) &&
           resolve(library, api.kernel_timetag,
                   MANGLED("_ZN3sml8AgentSML11ConvertTimeEl", "_ZN3sml8AgentSML11ConvertTimeEx",
                           "?ConvertTime@AgentSML@sml@@QEAA_K_J@Z")) &&
           resolve(library, api.find_input,
                   MANGLED("_ZN3sml8AgentSML24FindWmeFromKernelTimetagEm",
                           "_ZN3sml8AgentSML24FindWmeFromKernelTimetagEy",
                           "?FindWmeFromKernelTimetag@AgentSML@sml@@IEAAPEAUwme_struct@@_K@Z")) &&
           resolve(library, api.find_callback,
                   MANGLED_ALIKE("_Z23soar_exists_callback_idP12agent_struct18SOAR_CALLBACK_TYPEPKc",
                                 "?soar_exists_callback_id@@YAPEAUcallback_struct@@PEAUagent_struct"
                                 "@@W4SOAR_CALLBACK_TYPE@@PEBD@Z"));
}

// The sizes of a std::list and a std::string, which depend on the C++ library.
Words sizes_in([[maybe_unused]] void* library) {
#if defined(_WIN32)
    return {2, 4};
#elif defined(__APPLE__)
    return {3, 3};
#else
    // Only with GCC's older ABI, whose lists do not keep their length, is a std::string `Ss`.
    bool is_older = find_symbol(library, "_ZN13Soar_Instance15Message_LibraryERSs");
    return is_older ? Words{2, 1} : Words{3, 4};
#endif
}

// An AgentSML starts with a std::list, and then points to the kernel's agent.
floats::Agent* kernel_agent(SoarAgent* agent) {
    return reinterpret_cast<floats::Agent**>(agent)[words.in_list];
}

// Unwinds Soar's frames as far as the nearest `guarded`.
void leave_soar() {
#ifdef __MINGW64__
    ULONG_PTR no_object[4] = {};
    RaiseException(msvc::cpp_exception, EXCEPTION_NONCONTINUABLE, 4, no_object);
#else
    // Throwing from a destructor that another exception has set off would end the process.
    // The function's successor is too new for the oldest libstdc++ that Soar runs on.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    if (!std::uncaught_exception()) throw std::exception();
#endif
}

SoarElement* receive(void* context, SoarElement* message, int action) {
    if (action != action_call || !message) return nullptr;
    auto* listener = static_cast<SoarListener*>(context);
    SoarElement* response = listener->listen(listener->context, message);
    soar_element_release(message);
    // A call that the listener made has thrown. The run around it could never be told to stop.
    if (has_thrown) leave_soar();
    return response;
}

}  // namespace

void soar_preload(Text path) { open_library(path); }

bool soar_load(Text path) {
    return guarded([=] {
        void* library = open_library(path);
        if (!library || !resolve_messages(library)) return false;
        has_direct_input = resolve_direct_input(library);
        words = sizes_in(library);
        // Soar's own client classes do this; without it the first agent crashes the process.
        api.init_instance(api.instance(), nullptr);
        return true;
    });
}

Text soar_failure() { return failure; }

bool soar_has_thrown() { return has_thrown; }

SoarKernel* soar_kernel_new(SoarListener* listener) {
    return guarded([=] { return api.connect(listener, receive, callers_thread, no_port); });
}

SoarElement* soar_kernel_send(SoarKernel* kernel, SoarElement* message) {
    return guarded([=] { return api.process(kernel, message, action_call); });
}

void soar_kernel_free(SoarKernel* kernel) {
    guarded([=] { api.process(kernel, nullptr, action_close); });
}

SoarElement* soar_element_new(Text tag) {
    return guarded([=] {
        SoarElement* element = api.new_element();
        api.set_tag(element, tag);
        return element;
    });
}

SoarElement* soar_element_parse(Text xml) {
    return guarded([=] { return api.parse(xml); });
}

void soar_element_release(SoarElement* element) {
    guarded([=] { api.release(element); });
}

void soar_element_set_attribute(SoarElement* element, Text name, Text value) {
    guarded([=] { api.add_attribute(element, name, value, true); });
}

void soar_element_set_text(SoarElement* element, Text text) {
    guarded([=] { api.set_text(element, text, true); });
}

void soar_element_append(SoarElement* parent, SoarElement* child) {
    guarded([=] { api.add_child(parent, child); });
}

Text soar_element_tag(const SoarElement* element) {
    return guarded([=] { return api.tag(element); });
}

Text soar_element_attribute(const SoarElement* element, Text name) {
    return guarded([=] { return api.attribute(element, name); });
}

Text soar_element_text(const SoarElement* element) {
    return guarded([=] { return api.text(element); });
}

int soar_element_child_count(const SoarElement* element) {
    return guarded([=] { return api.child_count(element); });
}

const SoarElement* soar_element_child(const SoarElement* element, int index) {
    return guarded([=] { return api.child(element, index); });
}

char* soar_element_to_xml(const SoarElement* element) {
    return guarded([=] { return api.to_xml(element, true, false); });
}

void soar_xml_free(char* xml) {
    guarded([=] { api.delete_string(xml); });
}

bool soar_has_direct_input() { return has_direct_input; }

SoarAgent* soar_agent_find(Text name) {
    return guarded([=] { return api.find_agent(api.instance(), name); });
}

void soar_input_add_string(SoarKernel* kernel, SoarAgent* agent, Text id, Text attribute,
                           Text value, long long tag) {
    guarded([=] { api.add_string(kernel, agent, id, attribute, value, tag); });
}

void soar_input_add_int(SoarKernel* kernel, SoarAgent* agent, Text id, Text attribute,
                        long long value, long long tag) {
    guarded([=] { api.add_int(kernel, agent, id, attribute, value, tag); });
}

void soar_input_add_float(SoarKernel* kernel, SoarAgent* agent, Text id, Text attribute,
                          double value, long long tag) {
    guarded([=] { api.add_float(kernel, agent, id, attribute, value, tag); });
}

void soar_input_add_id(SoarKernel* kernel, SoarAgent* agent, Text id, Text attribute, Text value,
                       long long tag) {
    guarded([=] { api.add_id(kernel, agent, id, attribute, value, tag); });
}

void soar_input_remove(SoarKernel* kernel, SoarAgent* agent, long long tag) {
    guarded([=] { api.remove(kernel, agent, tag); });
}

void soar_input_expect_removal(SoarAgent* agent, long long tag) {
    guarded([=] {
        uint64_t timetag = api.kernel_timetag(agent, tag);
        links::bring_to_front(api.find_input(agent, timetag), timetag);
    });
}

bool soar_input_holds(SoarAgent* agent, unsigned long long timetag) {
    return api.find_input(agent, timetag) != nullptr;
}

bool soar_output_listen(SoarAgent* agent, SoarOutputReader reader) {
    return guarded([=] {
        void** found = api.find_callback(kernel_agent(agent), links::output_callback, "output-link");
        if (!found) return false;
        auto* callback = reinterpret_cast<links::Callback*>(found + words.in_string);
        return links::listen(callback, agent, reader);
    });
}

SoarValue soar_symbol_value(const SoarSymbol* symbol) {
    return links::value_of(reinterpret_cast<const links::Symbol*>(symbol));
}

bool soar_floats_begin(SoarAgent* agent, SoarWriteFloat write) {
    if (has_thrown) return false;
    return floats::begin(kernel_agent(agent), write);
}

bool soar_floats_end() { return floats::end(); }

// No command or exported function sets the phase. `AgentSML::GetCurrentPhase` reads it at this offset
// in Soar 9.6.3 to 9.6.5 on Linux, macOS and Windows.
bool soar_agent_set_phase(SoarAgent* agent, int from, int to) {
    constexpr int phase_offset = 10992;
    if (has_thrown) return false;
    floats::Agent* inner = kernel_agent(agent);
    int* phase = reinterpret_cast<int*>(reinterpret_cast<char*>(inner) + phase_offset);
    if (inner->symbols->agent != inner || *phase != from) return false;
    *phase = to;
    return true;
}
