/* Every routine of the stand-ins is one strided product, which runs as a kernel. */
#pragma once

enum element { HALF = 2, FLOAT = 4, DOUBLE = 8 };

/* Element (i, j) of matrix n is at n * batch + i * row + j * column. NULL stands for ones. */
struct operand {
    const void *data;
    long long row, column, batch;
};

/* C = alpha A B + beta C, where A is m by k. The kernel's source repeats this layout. */
struct product {
    long long element, m, n, k, count;
    double alpha, beta;
    struct operand a, b, c;
    char *workspace;
};

/* It writes to the workspace, so that the driver sees one that has been freed. */
static const char product_source[] =
    "struct operand { char *data; long long row, column, batch; };\n"
    "struct product { long long element, m, n, k, count; double alpha, beta;\n"
    "                 operand a, b, c; char *workspace; };\n"
    "__device__ char *at(const operand &x, int size, int n, int i, int j) {\n"
    "    return x.data + size * (n * x.batch + i * x.row + j * x.column);\n"
    "}\n"
    "__device__ double load(const operand &x, int size, int n, int i, int j) {\n"
    "    if (!x.data) return 1;\n"
    "    char *p = at(x, size, n, i, j);\n"
    "    if (size != 2) return size == 4 ? *(float *)p : *(double *)p;\n"
    "    int bits = *(unsigned short *)p, exponent = bits >> 10 & 31, digits = bits & 1023;\n"
    "    double value = exponent ? (1024 + digits) * (double)(1u << exponent) : 2.0 * digits;\n"
    "    if (exponent == 31) value *= 1e300 * value;\n"
    "    return (bits >> 15 ? -value : value) / (1 << 25);\n"
    "}\n"
    "__device__ unsigned short to_half(double value) {\n"
    "    double units = (value < 0 ? -value : value) * (1 << 24);\n"
    "    int exponent = 0;\n"
    "    for (; !(units < 2048); units /= 2) if (++exponent > 29) return 0x7e00;\n"
    "    return (value < 0) << 15 | ((exponent << 10) + (int)(units + 0.5));\n"
    "}\n"
    "extern \"C\" __global__ void multiply(product p) {\n"
    "    *p.workspace = 1;\n"
    "    int size = p.element;\n"
    "    for (int n = 0; n < p.count; n++)\n"
    "        for (int i = 0; i < p.m; i++)\n"
    "            for (int j = 0; j < p.n; j++) {\n"
    "                double sum = 0;\n"
    "                for (int l = 0; l < p.k && p.alpha != 0; l++)\n"
    "                    sum += p.alpha * load(p.a, size, n, i, l) * load(p.b, size, n, l, j);\n"
    "                if (p.beta != 0) sum += p.beta * load(p.c, size, n, i, j);\n"
    "                char *to = at(p.c, size, n, i, j);\n"
    "                if (size == 2) *(unsigned short *)to = to_half(sum);\n"
    "                else if (size == 4) *(float *)to = sum;\n"
    "                else *(double *)to = sum;\n"
    "            }\n"
    "}\n";
