import type { Metadata } from "next";
import type { ReactNode } from "react";
import { NextPageProvider } from "./_ui/next-page";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "GLD Curator", template: "%s · GLD Curator" },
  icons: "/icon.svg",
};

// Everything shown depends on who is asking and on the database, neither of which exists at build time.
export const dynamic = "force-dynamic";

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>
        <NextPageProvider>{children}</NextPageProvider>
      </body>
    </html>
  );
}
