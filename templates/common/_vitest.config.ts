import { dshKit } from 'dsh-plugin-kit/vitest/config';
import { defineConfig } from 'vitest/config';

export default defineConfig({ plugins: [dshKit()] });
