export const MAX_ANSWER_BYTES = 32 * 1024 * 1024;
export const ANSWER_TOO_LARGE = `It sent more than the limit of ${MAX_ANSWER_BYTES} bytes in one answer.`;
