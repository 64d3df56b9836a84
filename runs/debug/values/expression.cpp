#include "debug/values/expression.h"

#include "adapters/source/evidence/names.h"
#include "adapters/source/syntax/expression.h"
#include "base/text.h"
#include "debug/values/display.h"
#include "debug/values/operators.h"
#include "debug/values/waiting.h"
#include "dpu/runtime/names.h"

namespace dpucheck::debug {
namespace {

using adapters::Node;
using engine::Type;

constexpr std::size_t kLongestExpression = 1000;

/// It is parsed as a comma, and told from one by the text.
std::string withoutAtSigns(std::string text) {
    for (std::size_t at = 0; (at = text.find('@', at)) != std::string::npos; ++at)
        if (at == 0 || text.compare(at - 1, 3, "'@'") != 0)
            text[at] = ',';
    return text;
}

class Evaluator {
public:
    Evaluator(const View& view, const Frame* frame, const adapters::SourceFile& file, const adapters::SourceFile& spelt)
        : view_(view), frame_(frame), file_(file), spelt_(spelt) {}

    Datum valueOf(const Node& expression) const {
        const Node& node = adapters::withoutParentheses(expression);
        const std::string_view kind = node.type, sign = node.child("operator") ? node.child("operator")->type : "";
        if (kind == "identifier" || kind == "null" || kind == "true" || kind == "false")
            return named(wordsAt(node));
        if (kind == "number_literal" || kind == "char_literal")
            return literal(file_.text(node.extent));
        if (kind == "field_expression")
            return member(sign == "." ? operand(node) : dereferenced(view_, operand(node)),
                          wordsAt(*node.child("field")));
        if (kind == "subscript_expression")
            return element(operand(node), operand(node, "index"));
        if (kind == "pointer_expression")
            return sign == "*" ? dereferenced(view_, operand(node)) : addressOf(view_, operand(node));
        if (kind == "unary_expression")
            return sign == "!"
                       ? integer(!isTrue(view_, operand(node)))
                       : combined(view_, sign == "~" ? "^" : sign, integer(sign == "~" ? -1 : 0), operand(node));
        if (kind == "binary_expression")
            return binary(node, sign);
        if (kind == "conditional_expression")
            return operand(node, isTrue(view_, operand(node, "condition")) ? "consequence" : "alternative");
        if (kind == "comma_expression")
            return array(node);
        if (kind == "cast_expression")
            return cast(node);
        if (kind == "sizeof_expression")
            return datumOf(view_.types.integer(4, false), sizeOf(node));
        if (kind == "call_expression" && wordsAt(*node.child("function")) == "me" && frame_)
            return datumOf(view_.types.integer(4, false), frame_->tasklet);
        if (const std::string doubt =
                kind == "call_expression" ? macros().doubtAbout(wordsAt(*node.child("function"))) : "";
            !doubt.empty())
            throw base::Error(doubt);
        throw base::Error(base::concat('`', wordsAt(node), "` cannot be worked out in a recorded run"));
    }

private:
    std::string_view wordsAt(const Node& node) const { return file_.code(node.extent); }
    const Macros& macros() const { return view_.types.macrosOf(view_.executable); }
    Datum integer(std::int64_t value) const {
        return datumOf(view_.types.integer(value == static_cast<std::int32_t>(value) ? 4 : 8, true), value);
    }

    Datum operand(const Node& node, std::string_view role = "argument") const {
        if (const Node* child = node.child(role))
            return valueOf(*child);
        throw base::Error(base::concat('`', wordsAt(node), "` lacks an operand"));
    }

    Datum literal(std::string_view text) const {
        if (text.size() == 4 && text.starts_with("'\\"))
            return integer(text[2] == '0'   ? 0
                           : text[2] == 'n' ? '\n'
                           : text[2] == 't' ? '\t'
                           : text[2] == 'r' ? '\r'
                                            : text[2]);
        if (const std::optional<std::int64_t> value = adapters::integerOf(text)) {
            const bool isHigh = text.starts_with('0') && *value > INT32_MAX && *value <= UINT32_MAX;
            const bool isUnsigned =
                !text.starts_with('\'') && (isHigh || text.find_first_of("uU") != std::string_view::npos);
            const bool isLong = (!text.starts_with('\'') && text.find_first_of("lL") != std::string_view::npos) ||
                                *value < INT32_MIN || *value > (isUnsigned ? UINT32_MAX : INT32_MAX);
            return datumOf(view_.types.integer(isLong ? 8 : 4, !isUnsigned), *value);
        }
        const std::string digits(text);
        char* end = nullptr;
        const double value = std::strtod(digits.c_str(), &end);
        if (*end != '\0' && *end != 'f' && *end != 'F')
            throw base::Error(base::concat('`', text, "` is no number"));
        return converted(view_, datumOf(view_.types.real(8), std::bit_cast<std::uint64_t>(value)),
                         view_.types.real(*end == '\0' ? 8 : 4));
    }

    /// A static variable of the frame's own file comes before one of another.
    const engine::Global* globalNamed(std::string_view name) const {
        const engine::Global* found = nullptr;
        for (const engine::Global& global : view_.program().globals)
            if (global.name == name &&
                (!found || (frame_ && frame_->scope && global.declared.file == frame_->scope->at.file &&
                            global.declared.line <= frame_->scope->at.line)))
                found = &global;
        return found;
    }

    Datum named(std::string_view name) const {
        if (std::optional<Datum> local = frame_ ? localNamed(view_, *frame_, name) : std::nullopt)
            return std::move(*local);
        if (const engine::Global* global = globalNamed(name))
            return datumOf(view_, *global);
        if (name == "NULL" || name == "true" || name == "false")
            return integer(name == "true");
        if (const std::optional<std::int64_t> constant = view_.program().constantNamed(name))
            return integer(*constant);
        if (name == dpu::name::kMramHeap) {
            Datum heap = datumOf(view_.types.pointerTo(nullptr), view_.program().mramHeapStart);
            heap.pointsToMram = true;
            return heap;
        }
        for (NamedDatum& one : frame_ ? registersOf(view_, *frame_) : std::vector<NamedDatum>())
            if (one.name == name.substr(name.starts_with('$') ? 1 : 0))
                return std::move(one.datum);
        for (NamedDatum& mutex : mutexesOf(view_))
            if (mutex.name == name)
                return std::move(mutex.datum);
        if (const std::string doubt = macros().doubtAbout(name); !doubt.empty())
            throw base::Error(doubt);
        throw base::Error(
            base::concat("there is no ", frame_ ? "variable" : "global", " `", name, frame_ ? "` here" : "`"));
    }

    Datum member(Datum record, std::string_view name) const {
        if (record.type->kind == Type::Kind::Pointer)
            record = dereferenced(view_, record);
        const std::vector<const Type::Member*> members = engine::membersNamed(*record.type, name);
        if (members.empty())
            throw base::Error(base::concat('`', typeNameOf(record), "` has no member `", name, '`'));
        for (const Type::Member* one : members)
            record = memberOf(view_, record, *one);
        return record;
    }

    Datum element(const Datum& whole, const Datum& index) const {
        return whole.type->kind == Type::Kind::Array ? elementOf(whole, integerIn(view_, index))
                                                     : dereferenced(view_, combined(view_, "+", whole, index));
    }

    Datum array(const Node& node) const {
        const Datum left = operand(node, "left");
        const std::int64_t length = integerIn(view_, operand(node, "right"));
        const bool isAt = spelt_.text({node.child("left")->extent.end, node.child("right")->extent.begin}).find('@') !=
                          std::string_view::npos;
        return arrayFrom(view_, isAt ? left : dereferenced(view_, left), length);
    }

    Datum binary(const Node& node, std::string_view sign) const {
        const Datum left = operand(node, "left");
        if (sign != "&&" && sign != "||")
            return combined(view_, sign, left, operand(node, "right"));
        return integer(isTrue(view_, left) == (sign == "||") ? sign == "||" : isTrue(view_, operand(node, "right")));
    }

    /// Null for `void`.
    const Type* typeNamed(std::string_view spelt) const {
        if (spelt.find('[') != std::string_view::npos)
            throw base::Error("the type of an array cannot be spelt out here; use a pointer or a typedef");
        std::string name;
        for (const std::string_view word : adapters::wordsOf(spelt))
            if (word != "const" && word != "volatile" && !adapters::isQualifier(word))
                name += base::concat(name.empty() ? "" : " ", word);
        const auto has = [&](std::string_view word) { return name.find(word) != std::string::npos; };
        const auto isIt = [&](const Type& one) { return one.name == name && one.size != 0; };
        const Type* type = nullptr;
        if (const auto own = std::ranges::find_if(view_.program().types, isIt); own != view_.program().types.end())
            type = &*own;
        else if (const Type* behind = macros().typeBehind(name))
            type = behind;
        else if (const std::string doubt = macros().doubtAbout(name); !doubt.empty())
            throw base::Error(doubt);
        else if (name == "float" || name == "double")
            type = view_.types.real(name == "float" ? 4 : 8);
        else if (std::ranges::all_of(adapters::wordsOf(name), isIntegerWord))
            type = view_.types.integer(has("char") || has("t8") || has("bool") ? 1
                                       : has("short") || has("16")             ? 2
                                       : has("long") || has("64")              ? 8
                                                                               : 4,
                                       !has("unsigned") && !has("uint") && !has("size_t"));
        else if (name != "void")
            throw base::Error(base::concat("there is no type `", name, '`'));
        for (auto stars = std::ranges::count(spelt, '*'); stars > 0; --stars)
            type = view_.types.pointerTo(type);
        return type;
    }

    static bool isIntegerWord(std::string_view word) {
        static const std::set<std::string_view> kWords = {"signed",  "unsigned", "char",   "short",    "int",
                                                          "long",    "bool",     "size_t", "intptr_t", "int8_t",
                                                          "int16_t", "int32_t",  "int64_t"};
        return kWords.contains(word) || (word.starts_with("uint") && kWords.contains(word.substr(1)));
    }

    Datum cast(const Node& node) const {
        const std::string_view spelt = file_.code({node.extent.begin, node.child("value")->extent.begin});
        Datum result = converted(view_, operand(node, "value"), typeNamed(spelt));
        result.pointsToMram |=
            result.type->kind == Type::Kind::Pointer && spelt.find(dpu::name::kMramPointer) != std::string_view::npos;
        return result;
    }

    std::uint32_t sizeOf(const Node& node) const {
        const Node* value = node.child("value");
        // Without the headers, the name of a typedef passes for a variable.
        const std::string_view name = wordsAt(value ? adapters::withoutParentheses(*value) : *node.child("type"));
        if (value && std::ranges::count(view_.program().types, name, &Type::name) == 0 && !isIntegerWord(name) &&
            !macros().typeBehind(name))
            return valueOf(*value).type->size;
        const Type* type = typeNamed(name);
        return type ? type->size : 1;
    }

    const View& view_;
    const Frame* frame_;
    const adapters::SourceFile &file_, &spelt_;
};

} // namespace

struct Expression::Parsed {
    /// Throws Error.
    explicit Parsed(const std::string& text) : syntax(withoutAtSigns(text)), spelt(text) {
        if (!syntax.root())
            throw base::Error(base::concat('`', text, "` is not a C expression"));
        adapters::walk(*syntax.root(), [](const Node& node) {
            if (node.type == "assignment_expression" || node.type == "update_expression")
                throw base::Error("a recorded run cannot be changed, so an expression may have no side effect");
            return true;
        });
    }

    adapters::LoneExpression syntax, spelt;
};

Expression::Expression(std::string_view text) : text_(text) {
    if (text.size() > kLongestExpression)
        throw base::Error(base::concat("an expression may have up to ", kLongestExpression, " characters"));
    expanded_[nullptr] = std::make_shared<const Parsed>(text_);
}

Datum Expression::evaluate(const View& view, const Frame* frame) const {
    std::shared_ptr<const Parsed>& parsed = expanded_[&view.executable];
    if (!parsed) {
        const std::string text = view.types.macrosOf(view.executable).expand(text_);
        parsed = text == text_ ? expanded_[nullptr] : std::make_shared<const Parsed>(text);
    }
    return Evaluator(view, frame, parsed->syntax.file(), parsed->spelt.file()).valueOf(*parsed->syntax.root());
}

Message::Message(std::string_view text) {
    for (std::size_t open = 0, close = 0; (close = text.find('}', open = text.find('{'))) != std::string_view::npos;) {
        parts_.emplace_back(text.substr(0, open), text.substr(open + 1, close - open - 1));
        text.remove_prefix(close + 1);
    }
    parts_.emplace_back(text, std::nullopt);
}

std::string Message::text(const View& view, const Frame* frame) const {
    std::string text;
    for (const auto& [words, expression] : parts_)
        try {
            text += words;
            text += expression ? textOf(view, expression->evaluate(view, frame), true) : "";
        } catch (const base::Error& error) {
            text += base::concat('<', error.what(), '>');
        }
    return text;
}

} // namespace dpucheck::debug
