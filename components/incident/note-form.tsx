import { useState } from "react";
import { Button } from "@/components/ui/button";
import { useUpdateIncidents } from "./use-update-incidents";

const LONGEST_NOTE = 4000;

export function NoteForm({ id }: { id: string }) {
  const [text, setText] = useState("");
  const { update, error, isDisabled } = useUpdateIncidents();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        update(
          { ids: [id], type: "note", text },
          { onSuccess: () => setText((typed) => (typed === text ? "" : typed)) },
        );
      }}
      className="flex flex-col items-start gap-2"
    >
      <label className="flex w-full flex-col gap-1">
        <span className="text-xs text-muted">Note</span>
        <textarea
          required
          rows={3}
          maxLength={LONGEST_NOTE}
          value={text}
          onChange={({ target }) => setText(target.value)}
          placeholder="What you found, tried or are waiting for. A note cannot be edited."
          className="control h-auto! py-1.5"
        />
      </label>
      <Button type="submit" disabled={isDisabled || text.trim() === ""}>
        Add note
      </Button>
      {error && (
        <p role="alert" className="text-critical">
          The note was not stored. {error.message}
        </p>
      )}
    </form>
  );
}
