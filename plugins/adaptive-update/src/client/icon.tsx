import type { ReactNode } from 'react';

/** A side branch that rejoins a rising line. The same drawing as icon.svg. */
export function AdaptationIcon({ size }: { size: number }): ReactNode {
  return (
    <svg
      width={size}
      height={size}
      viewBox="0 0 16 16"
      fill="none"
      stroke="currentColor"
      strokeWidth="1.3"
      strokeLinecap="round"
      strokeLinejoin="round"
      aria-hidden
    >
      <path d="M5 14.5v-13M2.5 4 5 1.5 7.5 4M12 10.5C12 7 5 9 5 5.5" />
      <circle cx="12" cy="12.5" r="2" />
    </svg>
  );
}
