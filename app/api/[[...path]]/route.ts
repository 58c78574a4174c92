// Serves every operation in server/api/operations.ts.
import { answer } from "@/app/_server/access";

export { answer as GET, answer as POST, answer as PUT, answer as PATCH, answer as DELETE };
