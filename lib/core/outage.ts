import { hasErrorCode, isDiskFull } from "@/lib/base/errors";

/** The code of a failure that is the whole library's, so that trying the next file is no use. */
export const LIBRARY_UNREACHABLE = "LIBRARY_UNREACHABLE";

/** Whether a file could not be read through no fault of its own, and the next would fare no better. */
export const isOutage = (error: unknown): boolean => hasErrorCode(error, LIBRARY_UNREACHABLE) || isDiskFull(error);
