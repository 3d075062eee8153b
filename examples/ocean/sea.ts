/** The sky, and a surface that the waves' textures move and shade. */
import {
  cameraPosition,
  color,
  float,
  mix,
  positionGeometry,
  positionWorld,
  reflect,
  smoothstep,
  texture,
  varying,
  vec3,
} from "three/tsl";
import {
  LinearFilter,
  Mesh,
  MeshBasicNodeMaterial,
  type Node,
  PlaneGeometry,
  RepeatWrapping,
  type Texture,
} from "three/webgpu";
import { PATCH } from "./waves.ts";

const SUN = vec3(0.3, 0.13, -1).normalize();

export function sky(direction: Node<"vec3">): Node<"vec3"> {
  const up = direction.y.max(0);
  const haze = mix(color("#f3cfae"), color("#86b1d6"), smoothstep(0, 0.2, up));
  const toSun = direction.dot(SUN).max(0);
  const glow = toSun.pow(24).mul(0.3).add(toSun.pow(400).mul(0.6)).add(toSun.pow(5000).mul(24));
  return mix(haze, color("#2d63a8"), smoothstep(0.1, 0.7, up)).add(color("#ffdca8").mul(glow));
}

/** Fine near the middle, and stretched out to the horizon. */
function surface(): PlaneGeometry {
  const geometry = new PlaneGeometry(2, 2, 320, 320).rotateX(-Math.PI / 2);
  const { array } = geometry.attributes.position;
  array.set(array.map((x) => 110 * x + 3000 * x ** 7));
  return geometry;
}

export function createSea(textures: Texture[]): Mesh {
  const sampling = { wrapS: RepeatWrapping, wrapT: RepeatWrapping, minFilter: LinearFilter, magFilter: LinearFilter };
  const [height, sideways, slopes] = textures.map((field) => Object.assign(field, sampling));
  const place = positionGeometry.xz.div(PATCH);
  const motion = texture(sideways, place).level(float(0));
  const calm = smoothstep(150, 600, positionGeometry.length()).oneMinus();
  const material = new MeshBasicNodeMaterial();
  material.positionNode = positionGeometry.add(
    vec3(motion.x, texture(height, place).level(float(0)).x, motion.y).mul(calm),
  );

  const uv = varying(place);
  const ray = positionWorld.sub(cameraPosition);
  const view = ray.normalize();
  // The same slopes at a smaller scale stand in for ripples. Far away they would only flicker.
  const ripples = texture(slopes, uv.yx.mul(7.3)).yx.mul(smoothstep(10, 160, ray.length()).oneMinus().mul(0.55));
  const slope = texture(slopes, uv).xy.add(ripples).div(ray.length().div(700).add(1));
  const normal = vec3(slope.x.negate(), 1, slope.y.negate()).normalize();
  const mirrored = reflect(view, normal);
  const fresnel = normal.dot(view).abs().oneMinus().pow(5).mul(0.7).add(0.02);
  const water = mix(color("#04263d"), color("#0f6c78"), smoothstep(-1.5, 3, positionWorld.y));
  const foam = smoothstep(0.34, 0.6, texture(height, uv).y.add(ripples.x.mul(0.6))).mul(0.6);
  const lit = mix(mix(water, sky(vec3(mirrored.x, mirrored.y.abs(), mirrored.z)), fresnel), color("#e9e4de"), foam);
  material.colorNode = mix(lit, sky(view), smoothstep(100, 3000, ray.length()));
  return new Mesh(surface(), material);
}
