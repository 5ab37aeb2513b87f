// Catches the exceptions of Soar's makers' DLL, which MSVC built, in a shim that MinGW builds.
//
// Both compilers use the system's structured exceptions, but MinGW's `catch` takes only its own.

#include <windows.h>

#include <cstring>

namespace msvc {

constexpr DWORD cpp_exception = 0xE06D7363;

// How MSVC describes a thrown object. Each `int` is an offset from the start of the thrower's DLL.
struct ThrowInfo {
    int attributes, destructor, reserved, types;
};
struct Types {
    int count, each[1];
};
struct Type {
    int properties, descriptor, offset_in_object;
};
struct Descriptor {
    void *vtable, *spare;
    char name[1];
};
// std::exception, up to its message.
struct Exception {
    void* vtable;
    const char* what;
};

inline const char* what(const EXCEPTION_RECORD& record) {
    ULONG_PTR object = record.ExceptionInformation[1], dll = record.ExceptionInformation[3];
    auto info = reinterpret_cast<const ThrowInfo*>(record.ExceptionInformation[2]);
    auto types = info ? reinterpret_cast<const Types*>(dll + info->types) : nullptr;
    for (int i = 0; types && i < types->count; ++i) {
        auto type = reinterpret_cast<const Type*>(dll + (&types->each[0])[i]);
        auto descriptor = reinterpret_cast<const Descriptor*>(dll + type->descriptor);
        if (std::strcmp(descriptor->name, ".?AVexception@std@@") == 0) {
            return reinterpret_cast<const Exception*>(object + type->offset_in_object)->what;
        }
    }
    return nullptr;
}

// Hears of an exception. The message is null if it has none.
inline void (*caught)(const char* message);

// Unwinds to `frame`, which goes on as if its call had returned.
extern "C" [[gnu::used]] EXCEPTION_DISPOSITION soar_exception_handler(
    EXCEPTION_RECORD* record, void* frame, CONTEXT*, DISPATCHER_CONTEXT* dispatch) {
    if (record->ExceptionCode == cpp_exception && record->NumberParameters == 4) {
        caught(what(*record));
        CONTEXT scratch;
        RtlUnwindEx(frame, reinterpret_cast<void*>(dispatch->ControlPc), record, nullptr, &scratch,
                    dispatch->HistoryTable);
    }
    return ExceptionContinueSearch;
}

// Runs `call`, and tells `on_exception` if it throws.
[[gnu::noipa]] static void run_catching(void (*call)(void*), void* context,
                                        void (*on_exception)(const char*)) {
    caught = on_exception;
    asm(".seh_handler soar_exception_handler, @except");
    call(context);
    // Windows asks no handler of a frame that is in its epilogue, and a tail call has no frame.
    asm volatile("nop");
}

}  // namespace msvc
