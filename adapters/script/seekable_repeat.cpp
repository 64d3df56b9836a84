#include "adapters/script/seekable_repeat.h"

namespace dpucheck::adapters {
namespace {

/// Without the pages that it has in common with the mark before.
std::size_t footprintOf(const RepeatedTrace::Position& mark, const RepeatedTrace::Position& before) {
    if (!mark.dpu)
        return sizeof mark;
    return sizeof mark + dpu::kWramBytes +
           mark.dpu->processor().mram.footprintBeside(before.dpu ? &before.dpu->processor().mram : nullptr);
}

} // namespace

std::span<const std::byte> SeekableRepeat::at(std::uint64_t offset) {
    goBefore(offset);
    std::uint64_t stop = ladder_.nextStop(trace_.position().bytes, offset);
    while (trace_.position().bytes <= offset) {
        const std::uint64_t begin = trace_.position().bytes;
        if (stop != offset && begin >= stop) {
            ladder_.add({begin,
                         footprintOf(trace_.position(), ladder_.top() ? ladder_.top()->state : markBefore(begin)),
                         trace_.position()});
            stop = ladder_.nextStop(begin, offset);
        }
        if (begin >= marks_.back().bytes + limits_.interval)
            mark();
        isSound_ = false;
        const std::span<const std::byte> bytes = trace_.next();
        isSound_ = true;
        if (bytes.empty())
            return {};
        Block block;
        for (; !latest_.empty() && begin - latest_.front().begin > limits_.roomForLatest; latest_.pop_front())
            block = std::move(latest_.front());
        block.begin = begin;
        block.bytes.assign(bytes.begin(), bytes.end());
        latest_.push_back(std::move(block));
    }
    const Block& block = *(std::ranges::upper_bound(latest_, offset, {}, &Block::begin) - 1);
    return std::span(block.bytes).subspan(offset - block.begin);
}

const RepeatedTrace::Position& SeekableRepeat::markBefore(std::uint64_t offset) const {
    return *(std::ranges::upper_bound(marks_, offset, {}, &RepeatedTrace::Position::bytes) - 1);
}

void SeekableRepeat::goBefore(std::uint64_t offset) {
    const std::uint64_t here = trace_.position().bytes;
    const bool isBehind = offset < (latest_.empty() ? here : latest_.front().begin);
    if (isSound_ && !isBehind && offset <= here)
        return;
    ladder_.aim(markBefore(offset).bytes, offset);
    const RepeatedTrace::Position& nearest = ladder_.top() ? ladder_.top()->state : markBefore(offset);
    if (isSound_ && !isBehind && nearest.bytes <= here)
        return;
    trace_.moveTo(nearest);
    latest_.clear();
    isSound_ = true;
}

void SeekableRepeat::mark() {
    footprint_ += footprintOf(trace_.position(), marks_.back());
    marks_.push_back(trace_.position());
    // However few they are, they hold the first version of each page.
    const std::size_t room =
        limits_.roomForMarks + (marks_.back().dpu ? marks_.back().dpu->processor().mram.extent() : 0);
    while (footprint_ > room && marks_.size() > 2) {
        limits_.interval *= 2;
        footprint_ = 0;
        std::deque<RepeatedTrace::Position> kept;
        for (std::size_t index = 0; index < marks_.size(); index += 2) {
            footprint_ += index == 0 ? 0 : footprintOf(marks_[index], kept.back());
            kept.push_back(std::move(marks_[index]));
        }
        marks_ = std::move(kept);
    }
}

} // namespace dpucheck::adapters
