#pragma once

#include "engine/code/code.h"

#include <unordered_map>

namespace dpucheck::engine {

/// The words in IRAM. Helper programs and the debugger put theirs over the program's, and the old ones back.
class Iram {
public:
    /// The words are now those of the code.
    void load() { patched_ = std::vector<Op>(); }
    /// The slots that were never written hold 0.
    void reach(std::size_t slots) { words_.resize(std::max(words_.size(), slots)); }
    /// `code` is null before the first load.
    void write(const Code* code, Pc pc, std::uint64_t word);

    /// As far as they were written or reached.
    std::span<const std::uint64_t> words() const { return words_; }
    /// Those of `code`, but Foreign where another word lies now.
    const Op* ops(const Code& code) const { return (patched_.empty() ? code.ops() : patched_).data(); }
    /// For a word that is not the program's.
    const Instruction& decoded(Pc pc);

private:
    std::vector<std::uint64_t> words_;
    std::vector<Op> patched_; ///< Empty until a word differs.
    std::unordered_map<Pc, Instruction> decoded_;
};

} // namespace dpucheck::engine
