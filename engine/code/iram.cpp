#include "engine/code/iram.h"

namespace dpucheck::engine {

void Iram::write(const Code* code, Pc pc, std::uint64_t word) {
    reach(pc + 1);
    words_[pc] = word;
    decoded_.erase(pc);
    if (code == nullptr || pc >= code->size())
        return;
    const bool isOwn = word == code->at(pc).word;
    if (!isOwn && patched_.empty())
        patched_ = code->ops();
    if (patched_.empty())
        return;
    patched_[pc].kind = isOwn ? code->op(pc).kind : Op::Kind::Foreign;
    patched_[pc].path = isOwn ? code->op(pc).path : Op::Path::None;
}

const Instruction& Iram::decoded(Pc pc) {
    const auto [entry, isNew] = decoded_.try_emplace(pc);
    if (isNew)
        entry->second = decode(pc < words_.size() ? words_[pc] : 0);
    return entry->second;
}

} // namespace dpucheck::engine
