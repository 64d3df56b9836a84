#include "adapters/trace/host_json.h"

namespace dpucheck::adapters {
namespace {

void forEachKeyOfBuffer(auto& buffer, const auto& visit) {
    visit("kind", buffer.kind);
    visit("freed", buffer.isFreed);
    visit("name", buffer.name);
    visit("size", buffer.size);
    visit("offset", buffer.offset);
    visit("length", buffer.length);
}

} // namespace

HostJson jsonOfStack(const engine::HostStack& stack) {
    HostJson frames = HostJson::array();
    for (const engine::HostStack::Frame& frame : stack.frames)
        frames.push_back({frame.file, frame.line, frame.function});
    return {{"program", stack.program}, {"frames", frames}, {"command", stack.command}};
}

engine::SharedStack stackIn(const HostJson& json) {
    if (json.is_null())
        return nullptr;
    engine::HostStack stack{json.at("program"), {}, json.value("command", "")};
    for (const HostJson& frame : json.at("frames"))
        stack.frames.push_back({{frame.at(0), frame.at(1)}, frame.at(2)});
    return std::make_shared<const engine::HostStack>(std::move(stack));
}

HostJson jsonOfBuffer(const engine::HostBuffer& buffer) {
    HostJson json = {{"allocation", buffer.allocation ? jsonOfStack(*buffer.allocation) : HostJson()},
                     {"release", buffer.release ? jsonOfStack(*buffer.release) : HostJson()}};
    forEachKeyOfBuffer(buffer, [&](const char* key, const auto& member) { json[key] = member; });
    return json;
}

engine::HostBuffer bufferIn(const HostJson& json) {
    engine::HostBuffer buffer{.allocation = stackIn(json.at("allocation")), .release = stackIn(json.at("release"))};
    forEachKeyOfBuffer(buffer, [&](const char* key, auto& member) { json.at(key).get_to(member); });
    buffer.kind = std::min(buffer.kind, engine::HostBuffer::Kind::Static);
    return buffer;
}

std::string textOf(const HostJson& json) {
    return json.dump(-1, ' ', false, HostJson::error_handler_t::replace);
}

} // namespace dpucheck::adapters
