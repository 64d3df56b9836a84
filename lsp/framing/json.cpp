#include "framing/json.h"

#include <nlohmann/json.hpp>

namespace dpucheck::framing {

const Json& member(const Json& json, std::initializer_list<const char*> path) {
    static const Json kNull;
    const Json* value = &json;
    for (const char* name : path) {
        const auto found = value->find(name);
        if (found == value->end())
            return kNull;
        value = &*found;
    }
    return *value;
}

} // namespace dpucheck::framing
