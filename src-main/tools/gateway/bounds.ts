export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
export const TOO_LARGE = `It sent more than the limit of ${MAX_MESSAGE_BYTES} bytes in one answer.`;
