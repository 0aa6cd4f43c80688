import { Component, type ReactNode } from 'react';
import { reportFault } from './report-fault.ts';

interface Props {
  /** Names the failed part in the console. */
  label: string;
  /** Shown in place of the children once they have thrown. Default: nothing. */
  fallback?: ReactNode;
  children: ReactNode;
}

/**
 * Keeps a fault in its children from spreading. The helpers already put one around each component they register.
 *
 * @example
 * <ErrorBoundary label="my-plugin chart" fallback={<p>No chart</p>}><Chart /></ErrorBoundary>
 */
export class ErrorBoundary extends Component<Props, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override componentDidCatch(error: unknown): void {
    reportFault(`${this.props.label} failed to render`, error);
  }

  override render(): ReactNode {
    return this.state.failed ? this.props.fallback : this.props.children;
  }
}
