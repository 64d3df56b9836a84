#include "debug/why/slice.h"

#include "base/text.h"
#include "debug/why/demand.h"
#include "debug/why/journal.h"

#include <limits>

namespace dpucheck::debug {
namespace {

using Kind = Contribution::Kind;
using Askers = Demand::Askers;
using Entry = Journal::Entry;
using dpu::Opcode;
using dpu::Space;

constexpr std::uint64_t kLongestJournal = 1 << 20;
constexpr std::size_t kQuestion = std::numeric_limits<std::size_t>::max();

void widen(dpu::Span& hull, Space space, std::int64_t address) {
    hull = hull.empty() ? dpu::Span{space, address, address + 1}
                        : dpu::Span{space, std::min(hull.begin, address), std::max(hull.end, address + 1)};
}

/// The register whose value the instruction merely passes on, or kNoRegister.
unsigned movedBy(const dpu::Instruction& instruction) {
    const bool isIdentity = instruction.opcode == Opcode::Extend ||
                            ((instruction.opcode == Opcode::Or || instruction.opcode == Opcode::Add) &&
                             instruction.right.reg == dpu::kZeroRegister && instruction.right.immediate == 0);
    return isIdentity && instruction.left.reg < dpu::kZeroRegister ? instruction.left.reg : dpu::kNoRegister;
}

/// Reads a run backward, and hands what is asked of each result on to what it was made from.
class Slicer {
public:
    explicit Slicer(Timeline& timeline) : timeline_(timeline), journal_(timeline), asked_(timeline.executable()) {}

    Slice run(std::uint64_t record, std::span<const Asked> bytes, int tasklet, const std::stop_token& stop) {
        ask(record, bytes, tasklet);
        for (std::uint64_t to = record; to != 0 && !demand_.isEmpty();) {
            if (stop.stop_requested())
                throw base::Error("the search was interrupted");
            const std::uint64_t from = std::max(timeline_.checkpointBefore(to), to - 1 - (to - 1) % kLongestJournal);
            journal_.record(from, std::exchange(to, from));
            std::for_each(journal_.entries().rbegin(), journal_.entries().rend(),
                          [this](const Entry& entry) { undo(entry); });
        }
        for (const Space space : {Space::Wram, Space::Mram})
            for (std::int64_t address = 0, end = space == Space::Wram ? dpu::kWramBytes : dpu::kMramBytes;
                 (address = demand_.skipUnasked(space, address, end)) < end; ++address)
                if (const Askers askers = demand_.take(space, address))
                    blameNobody(space, address, askers, record);
        return finish();
    }

private:
    struct Node {
        Contribution contribution;
        Askers self = 0, askers = 0;
        std::uint32_t tasklets = 0;
    };
    /// An instruction as it counts for a node.
    struct Tally {
        std::size_t node = kQuestion;
        std::uint64_t times = 0;
    };

    void ask(std::uint64_t record, std::span<const Asked> bytes, int tasklet) {
        timeline_.seek(record);
        const Askers question = demand_.only(kQuestion);
        for (const Asked& asked : bytes)
            for (Home home = asked.first; home.address < asked.first.address + asked.size; ++home.address)
                if (home.kind == Home::Kind::Register)
                    demand_.askRegister(tasklet, home.address, question);
                else if (home.kind == Home::Kind::Wram && isLeftover(*timeline_.state(), home.address))
                    blameNobody(Space::Wram, home.address, question, record);
                else
                    demand_.ask(home.kind == Home::Kind::Mram ? Space::Mram : Space::Wram, home.address, question);
    }

    using Key = std::tuple<Kind, const check::Executable*, std::string, std::uint32_t>;

    std::size_t nodeFor(const Key& key, const Contribution& latest) {
        const auto [entry, isNew] = indices_.try_emplace(key, nodes_.size());
        if (isNew)
            nodes_.push_back({latest, demand_.only(entry->second)});
        return entry->second;
    }

    void blameNobody(Space space, std::int64_t address, Askers askers, std::uint64_t record) {
        std::optional<std::size_t>& nobody = nobodies_[space == Space::Mram ? 1 : 0];
        if (!nobody)
            nobody = nodeFor({Kind::Undefined, nullptr, "", static_cast<std::uint32_t>(space)},
                             {.kind = Kind::Undefined, .record = record, .times = 1});
        Node& node = nodes_[*nobody];
        node.askers = demand_.join(node.askers, askers);
        if (node.contribution.record == record)
            widen(node.contribution.used, space, address);
    }

    /// Counts the instruction for its line, and returns who asks for its sources.
    Askers credit(const Entry& entry, Kind kind, Askers askers, const dpu::Span& used = {}, bool counts = true) {
        const Journal::Program& program = journal_.programOf(entry);
        if (program.executable != talliedFor_)
            tallies_ = &talliesByProgram_.try_emplace(talliedFor_ = program.executable, dpu::kIramSlots).first->second;
        Tally& tally = (*tallies_)[entry.userPc][static_cast<unsigned>(kind)];
        if (tally.node == kQuestion) {
            const engine::Scope* scope = program.executable->program->code[entry.userPc].userScope();
            const bool hasLine = scope && scope->at.line != 0;
            tally.node =
                nodeFor({kind == Kind::Compute ? Kind::Store : kind, program.executable,
                         hasLine ? program.executable->program->files[scope->at.file] : "",
                         hasLine ? scope->at.line : entry.userPc},
                        {kind, program.executable, scope, entry.pc, entry.actor, journal_.recordOf(entry), used,
                         dpu::spanOf(entry.toSpace == Space::Mram ? Space::Wram : Space::Mram, entry.from, entry.size),
                         dpu::spanOf(entry.toSpace, entry.to, entry.size)});
        }
        Node& node = nodes_[tally.node];
        tally.times += counts ? 1 : 0;
        node.contribution.times = std::max(node.contribution.times, tally.times);
        node.tasklets |= 1U << entry.actor;
        if (askers != node.self)
            node.askers = demand_.join(node.askers, askers);
        return node.self;
    }

    void askRead(const Entry& entry, Space space, std::uint32_t byte, Askers askers) {
        if (journal_.isUnwritten(entry, byte))
            blameNobody(space, entry.from + byte, askers, journal_.recordOf(entry));
        else
            demand_.ask(space, entry.from + byte, askers);
    }

    /// All who ask for any of the bytes that the entry writes.
    Askers askersOf(const Entry& entry, dpu::Span& used) {
        Askers all = 0;
        for (std::int64_t address = entry.to, end = address + entry.size;
             (address = demand_.skipUnasked(entry.toSpace, address, end)) < end; ++address)
            if (const Askers askers = demand_.at(entry.toSpace, address)) {
                all = demand_.join(all, askers);
                widen(used, entry.toSpace, address);
            }
        return all;
    }

    void undoHostWrite(const Entry& entry) {
        dpu::Span used;
        const Askers askers = askersOf(entry, used);
        if (askers == 0)
            return;
        const bool isHost = entry.actor == Journal::kHost;
        const std::uint64_t record = journal_.recordOf(entry);
        const rules::Location line = isHost ? timeline_.hostLineAt(record) : rules::Location();
        const Kind kind = isHost ? Kind::Host : Kind::Initial;
        const engine::Global* global = (talliedFor_ ? talliedFor_ : asked_)->program->globalAt(used.space, used.begin);
        std::string source = base::concat(line.file, ' ', global ? global->name : "");
        // A helper function of the host's sends other things for each of its callers.
        if (const Tape::Note* call = isHost ? timeline_.tape().callAt(record) : nullptr; call && call->stack)
            for (const engine::HostLine& frame : call->stack->frames)
                source += base::concat(' ', frame.line);
        Node& node = nodes_[nodeFor({kind, nullptr, source, line.line != 0 ? line.line : entry.to},
                                    {.kind = kind, .record = record, .used = used})];
        ++node.contribution.times;
        node.askers = demand_.join(node.askers, askers);
        for (std::int64_t address = used.begin; address < used.end; ++address)
            demand_.take(used.space, address);
    }

    void undoDma(const Entry& entry) {
        dpu::Span used;
        const Askers askers = askersOf(entry, used);
        if (askers == 0)
            return;
        const bool toMram = entry.toSpace == Space::Mram;
        const Askers self = credit(entry, toMram ? Kind::WriteBack : Kind::Fetch, askers, used);
        for (std::int64_t address = used.begin; address < used.end; ++address)
            if (demand_.take(used.space, address) != 0)
                askRead(entry, toMram ? Space::Wram : Space::Mram, address - entry.to, self);
    }

    void undoStore(const Entry& entry, const engine::SlotFacts& facts) {
        const dpu::Instruction& store = facts.instruction;
        dpu::Span used;
        Askers askers = askersOf(entry, used);
        if (askers == 0)
            return;
        const engine::Function* function = journal_.programOf(entry).code->program().code[entry.pc].function;
        const bool isSpill =
            store.left.reg == dpu::kStackPointer && store.right.reg < dpu::kZeroRegister &&
            (!facts.isUsers || (facts.isOptimised && function && !engine::localAt(*function, store.offset, entry.pc)));
        const Askers self = isSpill ? 0 : credit(entry, Kind::Store, askers, used);
        for (std::int64_t address = used.begin; address < used.end; ++address)
            if ((askers = demand_.take(Space::Wram, address)) != 0)
                demand_.askRegister(
                    entry.actor, store.right.reg + (store.pair && (address - entry.to < 4) != store.bigEndian ? 1 : 0),
                    isSpill ? askers : self);
    }

    void undoLoad(const Entry& entry, const dpu::Instruction& load) {
        const Askers low = std::exchange(demand_.inRegister(entry.actor, load.lowDestination()), 0);
        const Askers high = load.pair ? std::exchange(demand_.inRegister(entry.actor, load.destination), 0) : 0;
        for (std::uint32_t byte = 0; (low | high) != 0 && byte < entry.size; ++byte)
            if (const Askers askers = entry.size < 8                 ? demand_.join(low, high)
                                      : (byte < 4) != load.bigEndian ? low
                                                                     : high)
                askRead(entry, Space::Wram, byte, askers);
    }

    void undoComputation(const Entry& entry, const engine::SlotFacts& facts) {
        const dpu::Instruction& instruction = facts.instruction;
        const int tasklet = entry.actor;
        const Askers low = std::exchange(demand_.inRegister(tasklet, instruction.lowDestination()), 0);
        const Askers high =
            instruction.pair ? std::exchange(demand_.inRegister(tasklet, instruction.destination), 0) : 0;
        const Askers carry =
            instruction.writesCarry ? std::exchange(demand_.inRegister(tasklet, Demand::kCarry), 0) : 0;
        // The branches of an operator's helper are part of the operation.
        const bool isHelper = (facts.roles & dpu::kArithmetic) != 0;
        Askers& operation = operations_[tasklet];
        const bool steers = isHelper && operation != 0 && instruction.conditionUse == dpu::Instruction::Use::Jump;
        if ((low | high | carry) == 0 && !steers)
            return;
        Askers askers = demand_.join(demand_.join(low, high), carry);
        if (instruction.opcode == Opcode::MovePair || instruction.opcode == Opcode::SwapPair) {
            demand_.askRegister(tasklet, instruction.left.reg, instruction.opcode == Opcode::MovePair ? high : low);
            demand_.askRegister(tasklet, instruction.left.reg + 1, instruction.opcode == Opcode::MovePair ? low : high);
            return;
        }
        // The compiler sets up a constant wherever it likes, and often gives it no line of its own.
        const bool isConstant = instruction.left.reg >= dpu::kZeroRegister &&
                                instruction.right.reg >= dpu::kZeroRegister && instruction.opcode != Opcode::AddCarry &&
                                instruction.opcode != Opcode::SubCarry;
        const engine::Slot& slot = journal_.programOf(entry).code->program().code[entry.pc];
        if (isConstant && !isHelper && !(slot.hasLine && slot.startsRow) &&
            demand_.membersOf(askers).back() != kQuestion)
            return;
        if (askers != 0 &&
            (movedBy(instruction) == dpu::kNoRegister || instruction.conditionUse == dpu::Instruction::Use::Set)) {
            askers = credit(entry, Kind::Compute, askers, {}, !isHelper || operation == 0);
            operation = isHelper ? askers : 0;
        }
        askers = steers ? demand_.join(askers, operation) : askers;
        demand_.askRegister(tasklet, instruction.left.reg, askers);
        demand_.askRegister(tasklet, instruction.right.reg, askers);
        if (instruction.opcode == Opcode::MulStep || instruction.opcode == Opcode::DivStep)
            demand_.askRegister(tasklet, instruction.right.reg + 1, askers);
        if (instruction.opcode == Opcode::AddCarry || instruction.opcode == Opcode::SubCarry)
            demand_.askRegister(tasklet, Demand::kCarry, askers);
    }

    void undo(const Entry& entry) {
        if (entry.actor >= Journal::kLoader)
            return undoHostWrite(entry);
        const engine::SlotFacts& facts = journal_.programOf(entry).code->at(entry.pc);
        switch (facts.instruction.opcode) {
        case Opcode::Load: return undoLoad(entry, facts.instruction);
        case Opcode::Store: return undoStore(entry, facts);
        case Opcode::ReadMram:
        case Opcode::WriteMram: return undoDma(entry);
        case Opcode::Call:
            demand_.inRegister(entry.actor, facts.instruction.destination) = 0;
            operations_[entry.actor] = (facts.roles & dpu::kArithmetic) != 0 ? operations_[entry.actor] : 0;
            return;
        default:
            if (facts.instruction.opcode < Opcode::Load)
                undoComputation(entry, facts);
        }
    }

    Slice finish() {
        Slice slice;
        for (const Node& node : nodes_)
            slice.contributions.push_back(node.contribution);
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            for (const std::size_t asker : demand_.membersOf(nodes_[index].askers))
                if (asker != index)
                    (asker == kQuestion ? slice.roots : slice.contributions[asker].inputs).insert(index);
            for (std::uint32_t rest = nodes_[index].tasklets; rest != 0; rest &= rest - 1)
                slice.contributions[index].tasklets.insert(std::countr_zero(rest));
        }
        return slice;
    }

    using Tallies = std::vector<std::array<Tally, static_cast<unsigned>(Kind::WriteBack) + 1>>;

    Timeline& timeline_;
    Journal journal_;
    const check::Executable* asked_;
    Demand demand_;
    std::vector<Node> nodes_;
    std::map<Key, std::size_t> indices_;
    std::array<std::optional<std::size_t>, 2> nobodies_; ///< The nodes for unwritten WRAM and MRAM.
    std::map<const check::Executable*, Tallies> talliesByProgram_;
    const check::Executable* talliedFor_ = nullptr;
    Tallies* tallies_ = nullptr;
    std::array<Askers, dpu::kMaxTasklets> operations_{}; ///< Who asks for the helper that each tasklet is in.
};

} // namespace

Slice sliceOf(Timeline& timeline, std::uint64_t record, std::span<const Asked> bytes, int tasklet,
              const std::stop_token& stop) {
    return Slicer(timeline).run(record, bytes, tasklet, stop);
}

} // namespace dpucheck::debug
