// The whole public interface.
#pragma once

#include "ulmus/context.hpp"
#include "ulmus/data_file.hpp"
#include "ulmus/error.hpp"
#include "ulmus/evaluate.hpp"
#include "ulmus/fit.hpp"
#include "ulmus/graph.hpp"
#include "ulmus/matrix.hpp"
#include "ulmus/message.hpp"
#include "ulmus/model.hpp"
#include "ulmus/options.hpp"
#include "ulmus/partial_fit.hpp"
#include "ulmus/samples.hpp"
#include "ulmus/streaming.hpp"
#include "ulmus/suggest.hpp"
#include "ulmus/version.hpp"
