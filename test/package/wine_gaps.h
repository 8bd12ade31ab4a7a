/* What Microsoft's headers have and Wine's lack. clang-cl.cmake puts this before every source. */
#define USE_COMPILER_EXCEPTIONS
#define FE_DFL_ENV (&(const fenv_t){0x3f00003f, 0})
#define isgreater __builtin_isgreater
#define isgreaterequal __builtin_isgreaterequal
#define isless __builtin_isless
#define islessequal __builtin_islessequal
#define islessgreater __builtin_islessgreater
#define isunordered __builtin_isunordered
double fma(double x, double y, double z);
float fmaf(float x, float y, float z);
