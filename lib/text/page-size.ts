export * from "@/lib/views/page-size";
