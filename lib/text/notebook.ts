export * from "@/lib/terms/notebook";
