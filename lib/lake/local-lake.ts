export * from "@/lib/lake/local/local-lake";
