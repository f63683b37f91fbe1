export * from "@/lib/terms/library-file";
