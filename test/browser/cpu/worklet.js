/** Two stereo effects on generated modules, as AudioWorklet processors. Neither allocates in `process`. */
import * as analysis from "generated/analysis.js";
import * as reverb from "generated/reverb.js";
import * as synthesis from "generated/synthesis.js";

const EFFECTS = {
  reverb({ response }) {
    const plan = reverb.createSync();
    plan.setKernelSync(response);
    return plan.views();
  },
  filter({ binGains }) {
    const [forward, inverse] = [analysis, synthesis].map((module) => module.createSync().views());
    return {
      input: forward.input,
      output: inverse.output,
      run() {
        forward.run();
        for (let index = 0; index < inverse.input.length; index++)
          inverse.input[index] = forward.output[index] * binGains[(index >> 1) % binGains.length];
        inverse.run();
      },
    };
  },
};

class Effect extends AudioWorkletProcessor {
  constructor({ processorOptions }) {
    super();
    this.effect = EFFECTS[processorOptions.name](processorOptions);
    const { output } = this.effect;
    this.channels = [output.subarray(0, output.length / 2), output.subarray(output.length / 2)];
  }

  process([input], [output]) {
    for (let channel = 0; channel < input.length; channel++)
      this.effect.input.set(input[channel], channel * input[channel].length);
    this.effect.run();
    for (let channel = 0; channel < output.length; channel++) output[channel].set(this.channels[channel]);
    return true;
  }
}

registerProcessor("effect", Effect);
