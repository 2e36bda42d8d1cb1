import quiet1 from "../../../tests/fixtures/samples/quiet/m1.log?packed";
import quiet2 from "../../../tests/fixtures/samples/quiet/m2.log?packed";
import quiet3 from "../../../tests/fixtures/samples/quiet/m3.log?packed";
import showcase1 from "../../../tests/fixtures/samples/showcase/m1.log?packed";
import showcase2 from "../../../tests/fixtures/samples/showcase/m2.log?packed";
import showcase3 from "../../../tests/fixtures/samples/showcase/m3.log?packed";
import slowDisk from "../../../tests/fixtures/samples/slow-disk/m1.log?packed";
import { unpackEmbedded } from "../engine/embedded.ts";
import { load } from "../state/load.ts";

export interface Sample {
  name: string;
  description: string;
  logs: string[];
}

export const SAMPLES: Sample[] = [
  {
    name: "Three faults",
    description: "Three members: a slow disk, then expensive reads, then a slow link.",
    logs: [showcase1, showcase2, showcase3],
  },
  { name: "Slow disk", description: "A single member whose syncs are delayed.", logs: [slowDisk] },
  {
    name: "Quiet cluster",
    description: "Three members under the same load, with no fault.",
    logs: [quiet1, quiet2, quiet3],
  },
];

export async function loadSample({ logs }: Sample): Promise<void> {
  const texts = await Promise.all(logs.map(unpackEmbedded));
  const files = texts.map((text, index) => new File([text], `sample/m${index + 1}.log`));
  load(files.map((blob) => ({ path: blob.name, blob, isSample: true })));
}
