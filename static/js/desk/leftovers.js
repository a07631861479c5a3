// Away from the desk: send whatever it left on this computer, and show what the server rejects.

import { Outbox } from "./outbox.js";

document.querySelectorAll("[data-queue]").forEach((root) => new Outbox(root).send());
