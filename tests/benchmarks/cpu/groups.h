// The groups of the program that needs no GPU.
#pragma once

namespace pka::benchmark {

void measureFootprint();
void measureScaling();
void measureHost();
void measurePeers();
void measureChecks();
void measureBuildTimes();
void measureCompileTimes();
void measurePocl();

}  // namespace pka::benchmark
