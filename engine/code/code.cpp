#include "engine/code/code.h"

#include "engine/code/anchorer.h"
#include "engine/code/source_needs.h"
#include "engine/observer.h"
#include "engine/pointers/parts.h"

#include <algorithm>

namespace dpucheck::engine {
namespace {

constexpr std::uint8_t kPointerTags = kDistanceTag >> 24, kBlockTags = kHeapTag >> 24;

bool hasImmediate(const Instruction& instruction) {
    return instruction.right.reg == kZeroRegister;
}

/// How far from r22 the result lies, if the instruction only offsets r22 by a constant.
std::optional<std::int32_t> frameOffsetOf(const Instruction& instruction) {
    if (instruction.left.reg != kStackPointer || !hasImmediate(instruction) || instruction.pair ||
        instruction.destination == kNoRegister || instruction.conditionUse == Instruction::Use::Set)
        return std::nullopt;
    if (instruction.opcode == Opcode::Add || instruction.opcode == Opcode::Or)
        return static_cast<std::int32_t>(instruction.right.immediate);
    if (instruction.opcode == Opcode::Sub)
        return static_cast<std::int32_t>(0 - instruction.right.immediate);
    return std::nullopt;
}

/// `lsr_add t, t, n, 3` and `lsl_add ra, p, t, 24` put a DMA's size into its address.
bool mayFormDmaSize(const Instruction& instruction) {
    return (instruction.opcode == Opcode::ShiftRightAdd && instruction.shift == 3) ||
           (instruction.opcode == Opcode::ShiftLeftAdd && instruction.shift == 24);
}

/// The optimiser drops a rounding such as `(n + 7) & ~7` ahead of the division by 8, which rounds anyway. So the low
/// bits of the dividend count only where it stands for the argument, and as far as the source does not round that.
bool takesDmaSize(const Program& program, Pc pc, const Instruction& instruction) {
    const Slot& slot = program.code[pc];
    if (instruction.opcode != Opcode::ShiftRightAdd || instruction.shift != 3 || slot.function == nullptr)
        return false;
    // The SDK's header uses a built-in; any other can only use assembly, which the optimiser does not see into.
    const Scope& scope = slot.scopes.front();
    const bool inAssembly =
        isDmaName(scope.function) && scope.at.line != 0 && !isSdkHeader(program.files.at(scope.at.file));
    return isDmaName(slot.function->name) || inAssembly ||
           std::ranges::any_of(slot.function->locals, [&](const Local& local) {
               return isDmaName(local.function) &&
                      std::ranges::any_of(local.residences, [&](const Local::Residence& at) {
                          return at.range.contains(pc) && !at.isConstant && at.value == instruction.right.reg;
                      });
           });
}

Op::Kind kindOf(const Instruction& instruction, bool watched) {
    using enum Op::Kind;
    if (instruction.isComputation()) {
        if (instruction.destination == kStackPointer && !instruction.pair)
            return MoveStackPointer;
        if (frameOffsetOf(instruction))
            return FrameAddress;
        return mayFormDmaSize(instruction) ? Other : instruction.pair ? ComputePair : Compute;
    }
    const bool plain = !watched && !instruction.bigEndian && !instruction.safePointer;
    switch (instruction.opcode) {
    case Opcode::Nop: return Compute;
    case Opcode::MulStep:
    case Opcode::DivStep: return Step;
    case Opcode::Load: return !plain ? Other : instruction.pair ? LoadPair : Load;
    case Opcode::Store:
        if (!plain || (instruction.size == 8 && !instruction.pair))
            return Other;
        return instruction.pair ? StorePair : Store;
    case Opcode::Acquire: return Acquire;
    case Opcode::Release: return Release;
    case Opcode::Call:
        if (instruction.destination == kReturnRegister)
            return Call;
        if (instruction.destination == kNoRegister && hasImmediate(instruction)) {
            if (instruction.left.reg == kZeroRegister)
                return Compute;
            if (instruction.left.reg == kReturnRegister && instruction.offset == 0)
                return Return;
        }
        return Jump;
    default: return Other;
    }
}

/// Says which source's tag the result inherits. Returns whether the immediate could be an address.
bool planTags(Op& op, const Instruction& instruction) {
    if (instruction.destination == kNoRegister || instruction.conditionUse == Instruction::Use::Set)
        return false;
    const bool immediate = hasImmediate(instruction);
    switch (instruction.opcode) {
    case Opcode::Add:
    case Opcode::Or:
        op.keepLeft = op.keepRight = -1;
        // `or r, s, 0` is a move; `add r, s, 0` is there only because the linker put a variable at 0.
        return immediate && (instruction.opcode == Opcode::Add || instruction.left.reg == kZeroRegister);
    case Opcode::ShiftLeftAdd:
    case Opcode::ShiftLeftSub:
    case Opcode::ShiftRightAdd:
    case Opcode::RotateLeftAdd: op.keepLeft = -1; break;
    case Opcode::Sub:
        op.keepLeft = -1;
        op.delicate = immediate ? 0 : kPointerTags;
        break;
    case Opcode::And:
        op.keepLeft = immediate && (instruction.right.immediate & 0xf000) == 0xf000 ? -1 : 0;
        op.delicate = !immediate                                               ? kPointerTags
                      : op.keepLeft == 0 && instruction.right.immediate > 0xff ? kBlockTags
                                                                               : 0;
        break;
    case Opcode::Xor:
        op.delicate = immediate && instruction.right.immediate == ~0U ? kStrongTag >> 24 : kBlockTags;
        break;
    case Opcode::ShiftLeft:
    case Opcode::ShiftRight:
    case Opcode::ShiftArithmetic:
    case Opcode::Extend: op.delicate = kBlockTags; break;
    default: break;
    }
    return false;
}

Roles ownRolesOf(std::string_view function, const OwnAllocator& own) {
    return function.empty()           ? 0
           : function == own.function ? Roles{kOwnAlloc}
           : function == own.free     ? Roles{kOwnFree}
           : function == own.reset    ? Roles{kOwnReset}
                                      : 0;
}

Roles rolesOf(const Scope& scope, std::span<const OwnAllocator> allocators) {
    // A project may carry its own copy of the heap's source; other names count only in the runtime.
    Roles roles =
        dpu::rolesOf(scope.function) & (scope.runtime ? ~Roles{} : kMain | kHeapAlloc | kHeapOther | kHeapReset);
    for (const OwnAllocator& own : allocators)
        roles |= ownRolesOf(scope.function, own);
    return roles;
}

/// A pointer in the frame needs no tag to be known for null: its variable is there to be read.
bool mayLoadPointer(const Program& program, Pc pc, const SlotFacts& facts) {
    const Instruction& load = facts.instruction;
    if (load.left.reg == kStackPointer || program.code[pc].scopes.front().runtime)
        return false;
    if (const AccessPath* path = facts.access;
        path != nullptr && (path->throughMember || path->type()->kind == Type::Kind::Pointer))
        return true;
    const Global* global = program.globalAt(Space::Wram, load.offset);
    const Type* type =
        global != nullptr && !global->runtime ? scalarAt(global->type, load.offset - global->address) : nullptr;
    return type != nullptr && type->kind == Type::Kind::Pointer;
}

bool namesMram(const CopyPaths& copy) {
    return !copy.isDma && std::ranges::any_of(copy.arguments, [](const std::optional<AccessPath>& path) {
        return path && path->root.global() != nullptr && path->root.global()->space == Space::Mram;
    });
}

Op opAt(Pc pc, const SlotFacts& facts, Anchorer& anchorer) {
    const Instruction& instruction = facts.instruction;
    Op op;
    op.kind = kindOf(instruction, facts.watched);
    op.left = instruction.left.reg;
    op.right = instruction.right.reg;
    op.leftAt = op.left * sizeof(Value);
    op.rightAt = op.right * sizeof(Value);
    op.destination = instruction.lowDestination();
    op.destinationAt = op.destination * sizeof(Value);
    const auto next = static_cast<Pc>((pc + 1) % kIramSlots);
    op.successors = {next, instruction.conditionUse == Instruction::Use::Jump ? instruction.target : next};
    op.size = instruction.size;
    op.immediate = instruction.right.immediate;
    if (instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store) {
        op.immediate = instruction.offset;
        op.stored = instruction.right.immediate;
        op.tag = op.left == kStackPointer ? 0 : anchorer.ofOffset(pc, instruction.offset, op.left != kZeroRegister);
    } else if (instruction.opcode == Opcode::Call) {
        op.immediate = instruction.offset;
        if (op.kind == Op::Kind::Compute)
            op.successors.fill(op.immediate % kIramSlots);
    } else if (op.kind == Op::Kind::FrameAddress) {
        op.immediate = frameOffsetOf(instruction).value_or(0);
    } else if (instruction.isComputation() && planTags(op, instruction)) {
        op.tag = anchorer.ofConstant(pc, op.immediate);
    }
    // `p - array` with the array's address as an immediate is an index, which must not keep the array's tag.
    const bool adds = instruction.opcode == Opcode::Add;
    if ((adds || instruction.opcode == Opcode::Sub) && op.keepLeft != 0 && hasImmediate(instruction) &&
        anchorer.startsVariable(adds ? 0 - instruction.right.immediate : instruction.right.immediate))
        op.delicate = kWeakTag >> 24;
    return op;
}

Op::Path pathOfComputation(const Op& op, bool branches) {
    using enum Op::Path;
    const bool isUntagged = (op.keepLeft | op.keepRight | op.delicate) == 0;
    const bool isUnary = op.right == kZeroRegister && op.tag == 0;
    if (branches)
        return isUntagged && op.destination == kNoRegister ? Test : isUnary ? UnaryBranch : ComputeBranch;
    if (op.left == kZeroRegister && op.right == kZeroRegister)
        return Constant;
    if (op.delicate == 0 && op.keepLeft != 0 && op.tag == 0)
        return isUnary ? Offset : op.keepRight == 0 ? OfLeft : Sum;
    return isUntagged ? Untagged : isUnary ? Unary : Compute;
}

Op::Path pathOf(const Op& op, std::size_t pc, const SlotFacts& facts, const Wanted& wanted) {
    using enum Op::Path;
    if (facts.instruction.opcode == Opcode::Time)
        return None;
    if (op.kind == Op::Kind::Acquire || op.kind == Op::Kind::Release) {
        const bool isPlain = !wanted.lock && (facts.roles & (kSemaphoreGive | kSemaphoreTake)) == 0;
        return !isPlain ? None : op.kind == Op::Kind::Acquire ? Acquire : Release;
    }
    const bool branches = op.successors[0] != pc + 1 || op.successors[1] != pc + 1;
    if (op.kind == Op::Kind::Compute)
        return pathOfComputation(op, branches);
    if (op.kind == Op::Kind::Step || op.kind == Op::Kind::ComputePair)
        return op.kind == Op::Kind::Step ? Step : ComputePair;
    switch (branches ? Op::Kind::Other : op.kind) {
    case Op::Kind::Load: return op.size == 4 ? LoadWord : op.size == 2 ? LoadHalf : LoadByte;
    case Op::Kind::Store: return op.size == 4 ? StoreWord : op.size == 2 ? StoreHalf : StoreByte;
    case Op::Kind::LoadPair: return LoadPair;
    case Op::Kind::StorePair: return StorePair;
    case Op::Kind::Guarded: return Guarded;
    default: return None;
    }
}

} // namespace

Code::Code(const Program& program, const SourceEvidence& evidence, std::span<const std::uint64_t> iram,
           std::span<const OwnAllocator> allocators, Observer& observer)
    : program_(program), evidence_(evidence), runtime_(program), ops_(kParked + 1), facts_(program.code.size()) {
    ops_[kParked].kind = Op::Kind::Parked;
    ops_[kParked].successors.fill(kParked);
    ask(observer);
    Anchorer anchorer(program, *this, initialObjects_);
    for (std::size_t pc = 0; pc < facts_.size(); ++pc) {
        const Slot& slot = program.code[pc];
        SlotFacts& facts = facts_[pc];
        facts.word = iram[pc];
        facts.instruction = decode(facts.word);
        facts.isUsers = slot.userScope() != nullptr;
        for (const Scope& scope : slot.scopes)
            facts.roles |= rolesOf(scope, allocators);
        facts.takesDmaSize = takesDmaSize(program, pc, facts.instruction);
        const Opcode opcode = facts.instruction.opcode;
        if (opcode == Opcode::Load || opcode == Opcode::Store)
            facts.watched = observer.wantsAccessesAt(pc, opcode == Opcode::Store, facts.instruction.size);
        ops_[pc] = opAt(pc, facts, anchorer);
        if (ops_[pc].kind == Op::Kind::FrameAddress && slot.function != nullptr)
            facts.local = localAt(*slot.function, static_cast<std::int32_t>(ops_[pc].immediate), pc);
    }
    readFunctions(allocators);
    for (std::size_t pc = 0; pc < facts_.size(); ++pc) {
        readSource(pc);
        guardAccess(pc);
    }
    noteAbsentSources();
    initialPointers_ = anchorer.ofInitialData();
    for (std::size_t pc = 0; pc < ops_.size(); ++pc) {
        ops_[pc].slot = std::min(pc, size());
        ops_[pc].path = pathOf(ops_[pc], pc, at(pc), wanted_);
    }
}

bool Code::isOf(const Program& program, std::span<const std::uint64_t> iram) const {
    return &program == &program_ && std::ranges::equal(facts_, iram.first(size()), {}, &SlotFacts::word);
}

void Code::ask(Observer& observer) {
    wanted_ = {observer.wantsAccessesTo(Object::Kind::Stack, nullptr),
               observer.wantsAccessesTo(Object::Kind::Heap, nullptr),
               observer.wantsOrdinary(EventKind::Access),
               observer.wantsOrdinary(EventKind::Dma),
               observer.wantsOrdinary(EventKind::Call),
               observer.wantsOrdinary(EventKind::Lock),
               observer.wantsOrdinary(EventKind::Barrier)};
    for (int id = 0; id < std::ssize(program_.stacks); ++id)
        if (const std::uint32_t size = program_.stacks[id].size; size != 0 && observer.wantsOrdinaryStack(id, size))
            wanted_.stacks |= 1U << id;
    for (const Global& global : program_.globals)
        watched_.push_back(global.space == Space::Wram && observer.wantsAccessesTo(Object::Kind::Global, &global));
}

void Code::readSource(Pc pc) {
    SlotFacts& facts = facts_[pc];
    Op& op = ops_[pc];
    const Instruction& instruction = facts.instruction;
    const SlotEvidence& source = evidenceAt(pc);
    facts.lacksSource = source.isAbsent;
    if (facts.takesDmaSize && facts.isOptimised && !isDmaName(program_.code[pc].function->name))
        facts.roundedBits = source.roundedBits;
    const bool accesses = instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store;
    const bool isDma = instruction.opcode == Opcode::ReadMram || instruction.opcode == Opcode::WriteMram;
    if (!facts.isUsers || program_.code[pc].function == nullptr || (!accesses && !isDma && op.kind != Op::Kind::Call))
        return;
    if (source.copy && !accesses &&
        std::ranges::any_of(source.copy->arguments, [](const std::optional<AccessPath>& path) {
            return path && Parts::isWorthChecking(*path, true);
        }))
        facts.copy = &*source.copy;
    if (!source.access)
        return;
    const AccessPath& path = *(facts.access = &*source.access);
    facts.checksParts = path.isCertain && Parts::isWorthChecking(path, false);
    if (!accesses)
        return;
    if (op.left == kStackPointer) // Most are spills, which have the place of whatever is near.
        facts.checksParts &= path.root.isLocal && path.isConstant();
    const bool hasBase = op.left < kStackPointer && op.immediate != 0 && op.immediate == path.fixedOffset();
    facts.addsMemberOffset = hasBase && !path.root;
    if (hasBase &&
        (!path.root || (path.isConstant() && (path.root.isLocal || path.root.global()->address != op.immediate))))
        op.tag = 0;
    facts.mayTakeMram = !path.root && op.left < kStackPointer && (op.tag & kInteriorTag) != 0;
}

/// Whether the line of the instruction has a DMA or a call, either of which may do a copy that involves MRAM properly.
bool Code::hasMramAccessAt(Pc pc) const {
    const Slot& slot = program_.code[pc];
    for (Pc other = slot.function->code.begin; other < slot.function->code.end; ++other) {
        const Scope* scope = program_.code[other].userScope();
        const Opcode opcode = at(other).instruction.opcode;
        if ((opcode == Opcode::ReadMram || opcode == Opcode::WriteMram || ops_[other].kind == Op::Kind::Call) &&
            scope != nullptr && (scope->at.line == slot.userScope()->at.line || scope->at.line == 0))
            return true;
    }
    return false;
}

void Code::guardAccess(Pc pc) {
    SlotFacts& facts = facts_[pc];
    Op& op = ops_[pc];
    const Opcode opcode = facts.instruction.opcode;
    if (opcode != Opcode::Load && opcode != Opcode::Store)
        return;
    const Volatility volatility = evidenceAt(pc).volatility;
    // Most loads from the frame are of spills, which have the place of whatever is near.
    facts.mayPoll = opcode == Opcode::Load && volatility != Volatility::None &&
                    (op.left != kStackPointer || volatility == Volatility::Declared);
    facts.mayLoadPointer =
        opcode == Opcode::Load && op.size == 4 && facts.isUsers && mayLoadPointer(program_, pc, facts);
    const std::optional<CopyPaths>& copy = evidenceAt(pc).copy;
    facts.isInlinedCopy = copy && op.left != kStackPointer && namesMram(*copy) && !hasMramAccessAt(pc);
    facts.mayTakeMram |= facts.isInlinedCopy;
    if (facts.checksParts || facts.mayPoll || facts.mayLoadPointer || facts.mayTakeMram)
        facts.quickKind = std::exchange(op.kind, Op::Kind::Guarded);
}

void Code::noteAbsentSources() {
    if (std::ranges::none_of(facts_, &SlotFacts::lacksSource))
        return;
    const SourceNeeds needs(program_);
    for (std::size_t pc = 0; pc < facts_.size(); ++pc)
        if (SlotFacts& facts = facts_[pc]; facts.lacksSource)
            facts.needsAbsentSource = needs.at(pc, facts.instruction);
}

void Code::readFunctions(std::span<const OwnAllocator> allocators) {
    for (const Function& function : program_.functions) {
        if (function.code.begin >= facts_.size())
            continue;
        SlotFacts& entry = facts_[function.code.begin];
        entry.entryRoles = rolesOf(Scope{function.name, {}, function.runtime}, allocators);
        for (std::size_t index = 0; index < allocators.size(); ++index)
            if (ownRolesOf(function.name, allocators[index]) != 0) {
                entry.ownAllocators |= 1U << index;
                entry.sizeRegister = allocators[index].sizeArgument - 1;
            }
        const bool isOptimised = function.isOptimised();
        for (Pc pc = function.code.begin; pc < function.code.end; ++pc)
            facts_[pc].isOptimised = isOptimised;
        if (!runtime_.makesBlocks(function))
            entry.entryRoles &= ~kHeapAlloc;
        for (Pc pc = function.code.begin; pc < function.code.end && pc < function.code.begin + 2; ++pc) {
            const Instruction& instruction = at(pc).instruction;
            const std::int32_t size = frameOffsetOf(instruction).value_or(0);
            if (instruction.destination == kStackPointer && size > 0) {
                entry.movesStackPointer = true;
                entry.frameSize = size;
            }
        }
        entry.frameKnown = entry.movesStackPointer || function.frameSize.has_value();
        if (!entry.movesStackPointer)
            entry.frameSize = function.frameSize.value_or(0);
    }
}

const Local* localAt(const Function& function, std::int64_t offset, Pc pc) {
    // Variables with disjoint lives share bytes, and the optimiser takes an address once for all of them.
    // So the one that reaches farthest is the safe bound, and scope only breaks a tie.
    const auto rank = [&](const Local& local) {
        return std::pair(std::int64_t{*local.frameOffset} + local.size, local.isInScope(pc));
    };
    // A scalar that is in the frame only at times has been spilled, or is a pointer that is described by its target.
    const auto isObject = [](const Local& local) {
        return local.alwaysInFrame || (local.frameOffset && local.type->kind >= Type::Kind::Array);
    };
    const Local* best = nullptr;
    for (const Local& local : function.locals)
        if (isObject(local) && offset >= *local.frameOffset && offset < rank(local).first &&
            (best == nullptr || rank(local) > rank(*best)))
            best = &local;
    return best;
}

} // namespace dpucheck::engine
