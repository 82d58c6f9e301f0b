#pragma once

constexpr int kOnCubeCore = 1;
