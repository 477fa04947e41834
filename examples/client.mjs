// Plays a whole game through `azul engine`, with nothing but Node's standard library.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const engine = spawn("azul", ["engine"], { stdio: ["pipe", "pipe", "inherit"] });
const lines = createInterface({ input: engine.stdout })[Symbol.asyncIterator]();

async function ask(op, fields) {
  engine.stdin.write(JSON.stringify({ op, ...fields }) + "\n");
  const { value, done } = await lines.next();
  if (done) throw new Error("The engine has ended");
  const reply = JSON.parse(value);
  if (!reply.ok) throw new Error(`${reply.error.field}: ${reply.error.message}`);
  return reply;
}

let state = await ask("new", { players: 2, seed: 7 });
while (state.phase !== "over") {
  const { position } = state;
  if (state.phase === "deal") {
    state = await ask("deal", { position, seed: position.round });
  } else {
    const hint = await ask("hint", { position, nodes: 2000 });
    const [best] = hint.moves;
    console.log(`Player ${hint.seat}: ${best.text} (${Math.round(100 * best.win)}% to win)`);
    state = await ask("play", { position, moves: [best.move] });
  }
}
console.log("Final scores:", ...state.result.scores);
engine.stdin.end();
