// An MPI program whose even and odd ranks fill a plate each, the odd ones with resin twice as thick.
// Usage: together CASE_TEXT PLAN_OF_THE_EVEN_RANKS
#include <cstdio>
#include <wetout/wetout.hpp>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm team = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &team);

  // This would swallow a message of wetout's, if it sent any on our communicator.
  char stray = 0;
  MPI_Request listening = MPI_REQUEST_NULL;
  MPI_Irecv(&stray, 1, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, team, &listening);

  wetout::FillRequest request;
  request.case_text = argv[1];
  request.output = rank % 2 == 0 ? "even.out" : "odd.out";
  request.threads = 1;
  if (rank % 2 == 0) request.plan = argv[2];
  request.report = false;
  request.overrides = {"gate.main.on=nowhere"};  // only the root, which has the mesh, can know
  try {
    wetout::run_fill(request, team);
  } catch (const wetout::BadInput&) {
    std::printf("%d refused\n", rank);
  }
  request.overrides = {rank % 2 == 0 ? "resin.viscosity=0.1" : "resin.viscosity=0.2"};
  std::printf("%d %.17g\n", rank, wetout::run_fill(request, team).fill_time.value());

  MPI_Cancel(&listening);
  MPI_Wait(&listening, MPI_STATUS_IGNORE);
  MPI_Comm_free(&team);
  MPI_Finalize();
}
