/** Of a name such as ILFS-ZNZ. Its folder's name goes into a table's, an idno and file names, which all have limits. */
export const MAX_SURVEY_LENGTH = 60;
