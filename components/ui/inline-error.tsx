/** Why the button beside it did not work. */
export const InlineError = ({ error }: { error: Error | null }) =>
  error && (
    <span role="alert" className="wrap-anywhere text-critical">
      {error.message}
    </span>
  );
