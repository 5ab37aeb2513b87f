// Has Soar print an agent's floats with all their digits, for a while.
//
// Soar turns a float into text in one place, which gives six decimals and keeps that text in the
// float's symbol for the next time. No command or exported function gives more. So each symbol is
// lent another text, which Soar then prints wherever the float stands.
//
// The structs below mirror only the fields that are needed. They have these offsets in Soar 9.6.3
// to 9.6.5 on Linux, macOS and Windows, as `Symbol_Manager::make_float_constant` shows.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

namespace floats {

struct Agent;

struct Symbol {
    Symbol* next_in_bucket;
    uint64_t references;
    char other_fields[80];
    double value;
    Agent* agent;
    char* text;
};

using Hash = uint32_t (*)(Symbol*, short);

struct Table {
    int64_t count;
    uint32_t size;
    Symbol** buckets;
    Hash hash;
};

struct SymbolManager {
    char predefined_symbols[792];
    Agent* agent;
    char counters[432];
    Table* floats;
};

struct Agent {
    char other_fields[10800];
    SymbolManager* symbols;
};

// A symbol that has been lent a text, and the one that it had before.
struct Loan {
    Loan* next;
    Symbol* symbol;
    char* own_text;
    char text[32];
};

struct {
    // This is null unless texts are on loan.
    Table* table;
    Hash own_hash;
    SoarWriteFloat write;
    Loan* loans;
    bool is_complete;
} lending;

void lend_text(Symbol* symbol) {
    auto* loan = static_cast<Loan*>(std::malloc(sizeof(Loan)));
    if (!loan) {
        lending.is_complete = false;
        return;
    }
    *loan = Loan{lending.loans, symbol, symbol->text, {}};
    lending.loans = loan;
    lending.write(symbol->value, loan->text);
    symbol->text = loan->text;
    // Soar would free the text with the symbol, so the symbol must outlive the loan.
    symbol->references++;
}

// Soar hashes each symbol that it makes, as it does for every number that `smem --export` writes.
uint32_t lend_and_hash(Symbol* symbol, short bits) {
    if (!symbol->text && lending.is_complete) lend_text(symbol);
    return lending.own_hash(symbol, bits);
}

bool begin(Agent* agent, SoarWriteFloat write) {
    if (lending.table || agent->symbols->agent != agent) return false;
    Table* table = agent->symbols->floats;
    lending = {table, table->hash, write, nullptr, true};
    for (uint32_t bucket = 0; bucket < table->size; bucket++) {
        for (Symbol* symbol = table->buckets[bucket]; symbol; symbol = symbol->next_in_bucket) {
            lend_text(symbol);
        }
    }
    table->hash = lend_and_hash;
    return true;
}

// A symbol that is left with no references stays in the table, where Soar can find it again.
bool end() {
    lending.table->hash = lending.own_hash;
    lending.table = nullptr;
    while (Loan* loan = lending.loans) {
        loan->symbol->text = loan->own_text;
        loan->symbol->references--;
        lending.loans = loan->next;
        std::free(loan);
    }
    return lending.is_complete;
}

}  // namespace floats
