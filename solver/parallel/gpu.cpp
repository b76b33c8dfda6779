#include <nvtx3/nvToolsExt.h>

#include <array>
#include <cstring>
#include <limits>
#include <new>
#include <optional>
#include <stdexcept>

#include "solver/parallel/array.hpp"
#include "solver/parallel/cuda_check.hpp"
#include "solver/parallel/executor.hpp"
#include "solver/parallel/gpu_scan.hpp"

namespace wetout {
namespace {

constexpr int most_blocks_on_a_multiprocessor = 32;

/// CUDA keeps a failure until it is asked for, and the next fill's first launch would take it for its own.
void forget_last_error() { cudaGetLastError(); }

std::string explain(cudaError_t status) {
  const std::string failure = std::string("the GPU failed: ") + cudaGetErrorString(status);
  switch (status) {
    case cudaErrorMemoryAllocation:
      return "the GPU has too little free memory for this mesh.\n  Stop what else runs on it, or use "
             "--device "
             "cpu, a coarser mesh, or ranks on more GPUs.";
    case cudaErrorDevicesUnavailable:
      return failure +
             ".\n  It may take only one process at a time. Start one rank for each GPU, or use "
             "--device cpu.";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return failure + ".\n  Build wetout with this GPU in CMAKE_CUDA_ARCHITECTURES, or use --device cpu.";
    default:
      return failure + ".\n  To run without it, use --device cpu.";
  }
}

class GpuExecutor final : public Executor {
 public:
  explicit GpuExecutor(int device) {
    check_cuda(cudaSetDevice(device));
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, device));
    name_ = properties.name;
    check_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    check_cuda(cudaEventCreateWithFlags(&mark_, cudaEventDisableTiming));

    // Set-up frees and allocates much; the pool keeps what was freed for the next request.
    check_cuda(cudaDeviceGetDefaultMemPool(&pool_, device));
    std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
    check_cuda(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keep));

    launcher_.gpu = true;
    launcher_.workers = properties.multiProcessorCount;
    launcher_.stream = stream_;
    launcher_.partials =
        allocate(result_size * most_blocks_on_a_multiprocessor * launcher_.workers, Memory::own);
    launcher_.finished = static_cast<unsigned*>(allocate(sizeof(unsigned), Memory::own));
    launcher_.result = allocate(result_size, Memory::shared);
  }

  ~GpuExecutor() override {
    release(launcher_.partials, Memory::own);
    release(launcher_.finished, Memory::own);
    release(launcher_.result, Memory::shared);
    cudaEventDestroy(mark_);
    cudaStreamDestroy(stream_);
  }

  [[nodiscard]] std::string description() const override { return "GPU, " + name_; }

  void* allocate(std::size_t bytes, Memory memory) override {
    void* data = nullptr;
    if (memory == Memory::shared) {
      const cudaError_t status = cudaHostAlloc(&data, bytes, cudaHostAllocMapped);
      if (status == cudaErrorMemoryAllocation) {  // the host's memory, not the GPU's
        forget_last_error();
        throw std::bad_alloc();
      }
      check_cuda(status);
      std::memset(data, 0, bytes);
    } else {
      check_cuda(cudaMallocAsync(&data, bytes, stream_));
      clear(data, bytes);
    }
    return data;
  }

  void release(void* data, Memory memory) noexcept override {
    if (memory == Memory::shared) {
      cudaStreamSynchronize(stream_);
      cudaFreeHost(data);
    } else {
      cudaFreeAsync(data, stream_);
    }
  }

  [[nodiscard]] std::size_t peak_device_bytes() const override {
    std::uint64_t bytes = 0;
    check_cuda(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemHigh, &bytes));
    return bytes;
  }

  void clear(void* data, std::size_t bytes) override { check_cuda(cudaMemsetAsync(data, 0, bytes, stream_)); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    // To wait for the kernels first would double the cost of a small copy, so behind them it counts as
    // theirs.
    constexpr std::size_t small = 1 << 16;
    if (bytes > small) synchronize();
    std::optional<Account::Entry> entry;
    if (bytes > small || cudaStreamQuery(stream_) == cudaSuccess) entry.emplace(account(), Activity::copies);
    copy_later(to, from, bytes);
    synchronize();
  }

  void copy_later(void* to, const void* from, std::size_t bytes) override {
    account().count_bytes(Activity::copies, static_cast<double>(bytes));
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_));
  }

  void synchronize() override {
    account().count_sync();
    check_cuda(cudaStreamSynchronize(stream_));
  }

  void set_mark() override { check_cuda(cudaEventRecord(mark_, stream_)); }

  void await_mark() override {
    account().count_sync();
    check_cuda(cudaEventSynchronize(mark_));
  }

  void exclusive_scan(std::span<std::int64_t> values) override {
    std::size_t bytes = 0;
    check_cuda(scan_on_gpu(nullptr, bytes, values, stream_));
    Array<std::byte> scratch(*this, bytes + 1);  // with a null pointer it would only measure again
    check_cuda(scan_on_gpu(scratch.data(), bytes, values, stream_));
  }

  Replay record(std::function<void()> work) override {
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal));
    try {
      work();
    } catch (...) {  // a stream that is left capturing would run nothing more, not even the freeing of arrays
      if (cudaStreamEndCapture(stream_, &graph) == cudaSuccess) cudaGraphDestroy(graph);
      forget_last_error();
      throw;
    }
    check_cuda(cudaStreamEndCapture(stream_, &graph));
    const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> recorded(graph, cudaGraphDestroy);
    cudaGraphExec_t ready = nullptr;
    check_cuda(cudaGraphInstantiate(&ready, graph));
    return [stream = stream_, owner = std::shared_ptr<CUgraphExec_st>(ready, cudaGraphExecDestroy)] {
      check_cuda(cudaGraphLaunch(owner.get(), stream));
    };
  }

 private:
  cudaStream_t stream_ = nullptr;
  cudaEvent_t mark_ = nullptr;
  cudaMemPool_t pool_ = nullptr;
  std::string name_;
};

}  // namespace

void fail_on_gpu(cudaError_t status) {
  forget_last_error();
  throw std::runtime_error(explain(status));
}

std::unique_ptr<Executor> make_gpu_executor(int device) { return std::make_unique<GpuExecutor>(device); }

void push_range(const char* name) { nvtxRangePushA(name); }
void pop_range() { nvtxRangePop(); }

bool has_gpu_driver() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess && version > 0;
}

GpuSearch find_gpus() {
  if (!has_gpu_driver()) return {{}, "no GPU was found, as no NVIDIA driver is installed"};
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status != cudaSuccess) return {{}, std::string("no GPU was found: ") + cudaGetErrorString(status)};
  GpuSearch found;
  for (int device = 0; device < devices; ++device) {
    std::array<char, 32> address{};
    check_cuda(cudaDeviceGetPCIBusId(address.data(), count(address), device));
    found.addresses.emplace_back(address.data());
    check_cuda(cudaDeviceGetAttribute(&found.sizes.emplace_back(), cudaDevAttrMultiProcessorCount, device));
  }
  return found;
}

}  // namespace wetout
