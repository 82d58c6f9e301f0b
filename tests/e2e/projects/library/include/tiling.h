#pragma once

struct Tiling {
  int first;
  int second;
};
