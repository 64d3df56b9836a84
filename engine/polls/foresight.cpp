#include "engine/polls/foresight.h"

#include "engine/polls/guesses.h"
#include "engine/state/machine_state.h"

#include <deque>

namespace dpucheck::engine {
namespace {

class Foresight {
public:
    Foresight(const MachineState& state, const Tasklet& tasklet, Pc pc) : code_(*state.code) {
        const Instruction& read = code_.at(pc).instruction;
        if (read.opcode == Opcode::Load) {
            watched_ = spanOf(Space::Wram, tasklet.addressOf(read), read.size);
        } else {
            const Move move = tasklet.moveOf(read);
            watched_ = spanOf(Space::Mram, move.mram, move.size);
            buffer_ = spanOf(Space::Wram, move.wram, move.size);
        }
        origin_.pc = pc;
        for (const CallFrame& frame : state.stacks.of(tasklet))
            origin_.calls.push_back(pcOf(frame.call));
        Path first{Guesses(state.wram, tasklet)};
        access(first, read, Guess::kRead);
        goOn({origin_.calls, static_cast<Pc>(pc + 1)}, first);
    }

    Prospect run(unsigned budget) {
        for (; !open_.empty() && budget != 0; --budget) {
            auto [point, path] = std::move(open_.front());
            open_.pop_front();
            follow(std::move(point), std::move(path));
        }
        if ((isLost_ || !open_.empty()) && watched_.space == Space::Wram)
            prospect_.isTested = prospect_.mayComeBack = true;
        return prospect_;
    }

private:
    /// Calls are followed only this far below the frame of the read.
    static constexpr std::size_t kDeepestCalls = 3;
    /// So many paths to a point are followed each by itself, so that one round of an outer loop is not blurred by
    /// those of the inner. From then on they are merged, which comes to an end.
    static constexpr unsigned kDistinctPaths = 5;

    struct Point {
        std::vector<Pc> calls; ///< Outermost first.
        Pc pc = 0;

        auto operator<=>(const Point&) const = default;
    };
    struct Path {
        Guesses guesses;
        bool mayBeIdle = true, mayBeSpinning = true, mayHaveLocked = false;
        std::uint64_t rereads = 0; ///< The other instructions that have read the same address, by pc modulo 64.

        bool operator==(const Path&) const = default;
    };
    struct Reached {
        Path merged, latest;
        unsigned arrivals = 0;
    };

    void goOn(const Point& point, const Path& path) {
        const auto [entry, isNew] = reached_.try_emplace(point, Reached{path, path});
        Path& known = entry->second.merged;
        const bool isNews = known.guesses.merge(path.guesses) || (path.mayBeIdle && !known.mayBeIdle) ||
                            (path.mayBeSpinning && !known.mayBeSpinning) ||
                            (path.mayHaveLocked && !known.mayHaveLocked) || (path.rereads & ~known.rereads) != 0;
        known.mayBeIdle |= path.mayBeIdle;
        known.mayBeSpinning |= path.mayBeSpinning;
        known.mayHaveLocked |= path.mayHaveLocked;
        known.rereads |= path.rereads;
        if (!isNew && entry->second.arrivals < kDistinctPaths && path == entry->second.latest)
            return;
        if (++entry->second.arrivals <= kDistinctPaths)
            open_.emplace_back(point, entry->second.latest = path);
        else if (isNews || entry->second.arrivals == kDistinctPaths + 1)
            open_.emplace_back(point, known);
    }

    /// Up to the next branch.
    void follow(Point point, Path path) {
        for (; point.pc < code_.size() && (code_.at(point.pc).roles & kBarrier) == 0; ++point.pc) {
            const Instruction& instruction = code_.at(point.pc).instruction;
            const Opcode opcode = instruction.opcode;
            if (opcode == Opcode::Call)
                return jump(point, path);
            if (opcode == Opcode::Fault || opcode == Opcode::Unknown)
                return;
            path.mayHaveLocked |= opcode == Opcode::Acquire;
            if (opcode >= Opcode::Load && opcode <= Opcode::WriteMram) {
                if (!visitMemory(point, path, instruction))
                    return;
            } else if (opcode <= Opcode::SwapPair) {
                noteOperands(instruction, path.guesses.compute(instruction));
            }
            if (instruction.branches()) {
                goOn({point.calls, instruction.target}, path);
                if (instruction.test != Test::Constant || !instruction.isComputation())
                    goOn({point.calls, static_cast<Pc>(point.pc + 1)}, path);
                return;
            }
        }
    }

    void noteOperands(const Instruction& instruction, std::uint8_t sources) {
        // A multiplication branches on its factors, too.
        if (instruction.branches() && instruction.isComputation() && instruction.test != Test::Constant &&
            instruction.test != Test::SmallFactors)
            noteTest(sources);
    }

    void noteTest(std::uint8_t sources) {
        if ((sources & Guess::kRead) == 0)
            return;
        prospect_.isTested = true;
        prospect_.meetsConstant |= (sources & (Guess::kVariable | Guess::kOtherFlag)) == 0;
        prospect_.isRechecked |= (sources & Guess::kReread) != 0;
        prospect_.meetsOtherFlag |= (sources & Guess::kOtherFlag) != 0;
    }

    void jump(Point& point, Path& path) {
        const Op& op = code_.op(point.pc);
        const Instruction& instruction = code_.at(point.pc).instruction;
        const Guess left = path.guesses.of(instruction.left), right = path.guesses.of(instruction.right);
        const std::optional<Pc> target =
            left.bits && right.bits ? std::optional<Pc>((*left.bits + *right.bits + instruction.offset) % kIramSlots)
                                    : std::nullopt;
        if (op.kind == Op::Kind::Return) {
            if (point.calls.size() < 2) // From `main`.
                return;
            point.pc = point.calls.back() + 1;
            point.calls.pop_back();
        } else if (op.kind != Op::Kind::Call) {
            isLost_ |= !target;
            if (!target)
                return;
            point.pc = *target;
        } else if (const Roles roles = target ? code_.at(*target).entryRoles : 0; (roles & kBarrier) != 0) {
            return;
        } else if (target && (roles & ~Roles{kUnalignedMram}) == 0 &&
                   point.calls.size() < origin_.calls.size() + kDeepestCalls) {
            point.calls.push_back(std::exchange(point.pc, *target));
        } else {
            if (roles == 0)
                noteTest(path.guesses.argumentSources() & (Guess::kRead | Guess::kVariable));
            path.mayHaveLocked |= (roles & (kMutex | kVirtualLock | kSemaphoreTake)) != 0;
            path.guesses.skipCall();
            ++point.pc;
        }
        goOn(point, path);
    }

    /// In the space that the instruction reads or writes.
    static std::optional<Address> foreseenAddress(const Path& path, const Instruction& instruction) {
        const bool isDma = instruction.opcode >= Opcode::ReadMram;
        const std::optional<std::uint32_t> base = path.guesses.of(isDma ? instruction.right : instruction.left).bits;
        return !base ? base : isDma ? *base & ~7U : (*base + instruction.offset) & 0xffffff;
    }

    /// Returns whether the path goes on.
    bool visitMemory(const Point& point, Path& path, const Instruction& instruction) {
        const bool isDma = instruction.opcode >= Opcode::ReadMram;
        const std::optional<Address> address = foreseenAddress(path, instruction);
        const Opcode reading = watched_.space == Space::Mram ? Opcode::ReadMram : Opcode::Load;
        const bool isSame = instruction.opcode == reading && address == watched_.begin;
        const std::uint64_t own = std::uint64_t{1} << point.pc % 64;
        const bool isOrigin = point == origin_;
        if (isSame && (isOrigin || (path.rereads & own) != 0)) {
            prospect_.comesBack = prospect_.mayComeBack = true;
            prospect_.mayIdle |= path.mayBeIdle;
            prospect_.maySpin |= isOrigin && path.mayBeSpinning;
        }
        if (isOrigin) {
            // A scan has one next address.
            prospect_.mayComeBack |= !address || address != next_.value_or(*address);
            next_ = address;
            return false;
        }
        const bool isOwn = !isDma && (instruction.left.reg == kStackPointer || !code_.at(point.pc).isUsers ||
                                      (address && buffer_.overlaps(spanOf(Space::Wram, *address, 1))));
        path.mayBeIdle &= isSame || isOwn;
        path.mayBeSpinning &= !isSame && isOwn;
        prospect_.isConfirmed |= isSame && path.mayHaveLocked;
        path.rereads |= isSame ? own : 0;
        const bool isFlag = instruction.opcode == Opcode::Load && address &&
                            (code_.runtime().isWatched(*address, Watch::Kind::Flag) ||
                             code_.evidenceAt(point.pc).volatility == Volatility::Declared);
        access(path, instruction,
               isSame                                            ? Guess::kReread
               : isFlag && instruction.left.reg != kStackPointer ? Guess::kOtherFlag
                                                                 : 0);
        // A fetch of several words is a poll only in a loop that does nothing else.
        return path.mayBeIdle || watched_.end - watched_.begin <= 8;
    }

    /// What is read has these `sources`, if any are given.
    static void access(Path& path, const Instruction& instruction, std::uint8_t sources) {
        Guesses& guesses = path.guesses;
        const Guess base = guesses.of(instruction.left);
        if (instruction.opcode == Opcode::ReadMram && base.bits)
            guesses.store(*base.bits & 0xfffff8, 8 * (1 + ((instruction.offset + (*base.bits >> 24)) & 255)),
                          {std::nullopt, sources != 0 ? sources : std::uint8_t{Guess::kVariable}});
        if (instruction.opcode >= Opcode::ReadMram)
            return;
        const std::optional<Address> address = foreseenAddress(path, instruction);
        const unsigned size = std::min<unsigned>(instruction.size, 4);
        for (unsigned offset = 0; offset < instruction.size; offset += 4) {
            const bool isLow = offset == 0; // A pair has its high half first.
            if (instruction.opcode == Opcode::Load) {
                Guess loaded = sources != 0 ? Guess{std::nullopt, sources}
                               : address    ? guesses.load(*address + offset, size)
                                            : Guess{std::nullopt, Guess::kVariable};
                loaded.sources |= base.sources & Guess::kRead;
                if (instruction.pair && instruction.size < 8)
                    guesses.set(instruction.destination, {std::nullopt, loaded.sources});
                guesses.set(isLow ? instruction.lowDestination() : instruction.destination, loaded);
            } else if (address) {
                const auto reg = static_cast<std::uint8_t>(instruction.right.reg + (instruction.pair && isLow ? 1 : 0));
                guesses.store(*address + offset, size, guesses.of({reg, isLow ? instruction.right.immediate : 0}));
            }
        }
    }

    const Code& code_;
    Point origin_;
    Span watched_, buffer_;
    std::map<Point, Reached> reached_;
    std::deque<std::pair<Point, Path>> open_;
    std::optional<Address> next_;
    bool isLost_ = false; ///< At a jump whose target is not known.
    Prospect prospect_;
};

} // namespace

Prospect foresee(const MachineState& state, const Tasklet& tasklet, Pc pc, unsigned budget) {
    return Foresight(state, tasklet, pc).run(budget);
}

} // namespace dpucheck::engine
