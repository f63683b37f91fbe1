-- CreateTable
CREATE TABLE "Benchmark" (
    "country" TEXT NOT NULL,
    "series" TEXT NOT NULL,
    "years" JSONB NOT NULL,
    "loadedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Benchmark_pkey" PRIMARY KEY ("country","series")
);
