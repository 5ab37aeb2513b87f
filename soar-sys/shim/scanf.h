// Replaces `sscanf`, for the whole program, with one that has a short cut for a plain number.
//
// Soar reads an identifier's number with it for each element of input, which glibc makes a
// twentieth of a turn's instructions. Anything else goes on to glibc.

#include <cstdarg>
#include <cstring>

// By these names, whichever the headers would choose. They are those that Soar's wheels link to.
extern "C" int glibc_vsscanf(const char*, const char*, va_list) __asm__("vsscanf");
extern "C" int fast_sscanf(const char*, const char*, ...) __asm__("sscanf");

extern "C" int fast_sscanf(const char* text, const char* format, ...) {
    unsigned long number = 0;
    const char* end = text;
    // Nine digits cannot overflow.
    while (*end >= '0' && *end <= '9' && end - text < 9) number = number * 10 + (*end++ - '0');

    va_list arguments;
    va_start(arguments, format);
    int matched = 1;
    if (end != text && *end == '\0' && std::strcmp(format, "%lu") == 0) {
        *va_arg(arguments, unsigned long*) = number;
    } else {
        matched = glibc_vsscanf(text, format, arguments);
    }
    va_end(arguments);
    return matched;
}
