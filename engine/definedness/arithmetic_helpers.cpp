#include "engine/definedness/arithmetic_helpers.h"

#include "engine/definedness/definedness.h"

namespace dpucheck::engine {

void ArithmeticHelpers::noteFactors(const Tasklet& tasklet) {
    auto& factors = calls_[tasklet.id].factors;
    std::copy_n(tasklet.registers.begin(), factors.size(), factors.begin());
}

void ArithmeticHelpers::spoilResult(Tasklet& tasklet, Roles helper) {
    Call& call = calls_[tasklet.id];
    const auto isZero = [&](unsigned index) { return (call.factors[index].bits | call.factors[index].undefined) == 0; };
    std::uint32_t undefined = ~0U;
    if ((helper & kWordMultiply) != 0)
        undefined = isZero(0) || isZero(1) ? 0 : smearedUp(call.factors[0].undefined | call.factors[1].undefined);
    else if ((helper & kMultiply) != 0 && ((isZero(0) && isZero(1)) || (isZero(2) && isZero(3))))
        undefined = 0;
    for (Value& result : std::span(tasklet.registers).first(2))
        result = {result.bits, undefined, 0, undefined != 0 ? call.input : 0};
    call.input = 0;
}

} // namespace dpucheck::engine
