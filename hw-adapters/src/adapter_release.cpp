#include "dagwright/hw/adapter.hpp"
#include "dagwright/version.hpp"

const char* const dagwright_adapter_release = dagwright::version;
