/** What a file says in place of a secret's value. */
export function referenceTo(secret: string): string {
  return `\${secret:${secret}}`;
}
