/** Something a reviewer should know. The code is stable; the message is a full sentence with no respondent's value. */
export type Warning = { code: string; message: string };
