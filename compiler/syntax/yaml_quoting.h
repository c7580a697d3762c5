#include "compiler/syntax/yaml.h"
