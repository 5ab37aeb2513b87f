// Reaches past SML on both links, where its own way is slow.
//
// The structs below mirror only the fields that are needed. They have these offsets in Soar 9.6.3
// to 9.6.5 on Linux, macOS and Windows, as `remove_input_wme` and `soar_destroy_callback` show.

#include <cstdint>
#include <cstdlib>

namespace links {

struct Wme;

struct Symbol {
    char counts[16];
    char type;
    char other_fields[79];
    union {
        const char* text;
        int64_t integer;
        double real;
    };
    // Only an identifier has the rest.
    char letter;
    char goal_fields[207];
    Wme* input;
};

struct Wme {
    Symbol* id;
    char attribute_and_value[24];
    uint64_t timetag;
    char rete_fields[40];
    Wme* next;
    Wme* previous;
};

// Soar searches an identifier's list of input, from the front, for each element that it removes.
// With a large object that takes quadratic time, unless those elements are at the front already.
void bring_to_front(Wme* wme, uint64_t timetag) {
    // After `wm remove`, SML still has the element's old place in Soar's pool.
    bool is_in_list = wme && wme->timetag == timetag && wme->previous && wme->previous->next == wme;
    if (!is_in_list) return;
    wme->previous->next = wme->next;
    if (wme->next) wme->next->previous = wme->previous;
    wme->previous = nullptr;
    wme->next = wme->id->input;
    wme->next->previous = wme;
    wme->id->input = wme;
}

SoarValue value_of(const Symbol* symbol) {
    SoarValue value{};
    value.kind = "?dsif"[static_cast<int>(symbol->type)];
    if (value.kind == 'd') value.letter = symbol->letter;
    if (value.kind == 'd' || value.kind == 'i') value.integer = symbol->integer;
    if (value.kind == 'f') value.real = symbol->real;
    if (value.kind == 's') value.text = symbol->text;
    return value;
}

// The kernel's number for the callback of the output link, and SML's for its event.
constexpr int output_callback = 17;
constexpr int output_event = 45;

struct OutputCall {
    int mode;
    const SoarOutputWme* first;
};

// What follows the name in one of the kernel's callbacks.
struct Callback {
    void (*function)(void* agent, int event, void* data, OutputCall* call);
    void* data;
    int event;
    void (*release)(void* data);
};

struct Listening {
    Callback own;
    SoarAgent* agent;
    SoarOutputReader reader;
};

// SML's own callback comes second. It builds its message only if a debugger has asked for that.
void on_output(void* agent, int event, void* data, OutputCall* call) {
    auto* listening = static_cast<Listening*>(data);
    listening->reader.read(listening->reader.context, listening->agent, call->first);
    listening->own.function(agent, event, listening->own.data, call);
}

void stop_listening(void* data) {
    auto* listening = static_cast<Listening*>(data);
    listening->reader.release(listening->reader.context);
    std::free(listening);
}

bool listen(Callback* callback, SoarAgent* agent, SoarOutputReader reader) {
    if (callback->event != output_event || callback->release) return false;
    auto* listening = static_cast<Listening*>(std::malloc(sizeof(Listening)));
    if (!listening) return false;
    *listening = Listening{*callback, agent, reader};
    *callback = Callback{on_output, listening, output_event, stop_listening};
    return true;
}

}  // namespace links
