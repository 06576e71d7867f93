// Stands in for libcuda and libnvrtc where there is no GPU: kernels are compiled for the host and run there.
// SHIM is this folder, SCRATCH one for compiled kernels, and RELEASE that of CUDA, such as 12040.
// Results are the statuses of cuda.h and nvrtc.h.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>

enum { SUCCESS = 0, OUT_OF_MEMORY = 2, COMPILATION_FAILED = 6, INVALID_DEVICE = 101, INVALID_IMAGE = 200, NO_CONTEXT = 201 };
constexpr int DEVICES = 2, ARCHITECTURES[] = {75, 80};

struct Program {
  std::string path, log;
};

static thread_local int contexts;
#define NEEDS_CONTEXT \
  if (contexts == 0) return NO_CONTEXT

extern "C" {
void* shim_last_stream;
int shim_launches, shim_compilations, shim_ptx_requests, shim_gpu = 80;

int nvrtcVersion(int* major, int* minor) { return *major = RELEASE / 1000, *minor = RELEASE % 1000 / 10, SUCCESS; }
int nvrtcGetNumSupportedArchs(int* count) { return *count = std::size(ARCHITECTURES), SUCCESS; }
int nvrtcGetSupportedArchs(int* list) { return memcpy(list, ARCHITECTURES, sizeof ARCHITECTURES), SUCCESS; }
int nvrtcCreateProgram(Program** program, const char* source, const char*, int, const char**, const char**) {
  *program = new Program{SCRATCH "/" + std::to_string(std::hash<std::string>()(source))};
  std::ofstream((*program)->path + ".cpp") << source << "DEFINE_LAUNCH\n";
  return SUCCESS;
}
int nvrtcCompileProgram(Program* program, int, const char**) {
  ++shim_compilations;
  // A misaligned wide access traps, as it would on a GPU.
  const std::string path = "'" + program->path + "'";
  const std::string command = "c++ -std=c++17 -O1 -march=native -ffp-contract=off -fno-strict-aliasing -fsanitize=alignment "
                              "-fsanitize-undefined-trap-on-error -shared -fPIC -fvisibility-inlines-hidden "
                              "-include '" SHIM "/device.h' " + path + ".cpp -o " + path + " 2>" + path + ".log";
  const int status = std::system(command.c_str());
  std::ifstream log(program->path + ".log");
  program->log.assign(std::istreambuf_iterator<char>(log), {});
  return status == 0 ? SUCCESS : COMPILATION_FAILED;
}
int nvrtcGetCUBINSize(Program* program, size_t* size) { return *size = program->path.size() + 1, SUCCESS; }
int nvrtcGetCUBIN(Program* program, char* text) { return strcpy(text, program->path.c_str()), SUCCESS; }
int nvrtcGetPTXSize(Program* program, size_t* size) { return nvrtcGetCUBINSize(program, size); }
int nvrtcGetPTX(Program* program, char* text) { return ++shim_ptx_requests, nvrtcGetCUBIN(program, text); }
int nvrtcGetProgramLogSize(Program* program, size_t* size) { return *size = program->log.size() + 1, SUCCESS; }
int nvrtcGetProgramLog(Program* program, char* text) { return strcpy(text, program->log.c_str()), SUCCESS; }
int nvrtcDestroyProgram(Program** program) { return delete *program, SUCCESS; }

int cuInit(unsigned) { return SUCCESS; }
int cuDriverGetVersion(int* version) { return *version = RELEASE, SUCCESS; }
int cuGetErrorName(int status, const char** name) { return *name = "CUDA_ERROR_INVALID_DEVICE", status != INVALID_DEVICE; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, ordinal < DEVICES ? SUCCESS : INVALID_DEVICE; }
int cuDeviceGetAttribute(int* value, int which, int) { return *value = which == 75 ? shim_gpu / 10 : shim_gpu % 10, SUCCESS; }
int cuDevicePrimaryCtxRetain(void** context, int) { return *context = &shim_last_stream, SUCCESS; }
int cuCtxPushCurrent_v2(void*) { return ++contexts, SUCCESS; }
int cuCtxPopCurrent_v2(void**) { return --contexts, SUCCESS; }
int cuCtxSynchronize() { return SUCCESS; }
int cuMemAlloc_v2(void** data, size_t bytes) {
  NEEDS_CONTEXT;
  return (*data = malloc(bytes)) ? SUCCESS : OUT_OF_MEMORY;
}
int cuMemFree_v2(void* data) { return free(data), SUCCESS; }
int cuMemcpyHtoDAsync_v2(void* target, const void* source, size_t bytes, void*) { return memcpy(target, source, bytes), SUCCESS; }
int cuMemcpyDtoH_v2(void* target, const void* source, size_t bytes) { return memcpy(target, source, bytes), SUCCESS; }
int cuMemsetD8Async(void* target, unsigned char value, size_t bytes, void*) { return memset(target, value, bytes), SUCCESS; }
int cuModuleLoadData(void** module, const char* path) {
  NEEDS_CONTEXT;
  return (*module = dlopen(path, RTLD_NOW | RTLD_LOCAL)) ? SUCCESS : INVALID_IMAGE;
}
int cuModuleGetFunction(void** function, void* module, const char* name) {
  return *function = dlsym(module, "launch"), dlsym(module, name) ? SUCCESS : INVALID_IMAGE;
}
int cuLaunchKernel(void (*launch)(unsigned, unsigned, const void*), unsigned blocks, unsigned, unsigned, unsigned threads,
                   unsigned, unsigned, unsigned, void* stream, void** parameters, void**) {
  NEEDS_CONTEXT;
  shim_last_stream = stream, ++shim_launches;
  return launch(blocks, threads, parameters[0]), SUCCESS;
}
}
