export * from "@/lib/terms/classification";
