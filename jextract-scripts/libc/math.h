/* See stddef.h. The complex types' inline functions call these. */
#pragma once

float fabsf(float);
float sqrtf(float);
double fabs(double);
double sqrt(double);
