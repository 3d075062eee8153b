// Compiles each SPIR-V file of its arguments on the first Vulkan device, and prints what the driver says of the result
// as one line of JSON. It is in C because it must run on the libc and the processor that the driver was built for.
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

// A dispatch binds its sizes first, and then storage buffers.
#define STORAGE_BUFFERS 8
// Tint may pass the number of workgroups and the lengths of buffers this way.
#define PUSH_CONSTANT_BYTES 64

static VkDevice device;

static void require(int holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "The driver could not %s\n", what);
  exit(1);
}

static void create_device(void) {
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo about_instance = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance;
  require(vkCreateInstance(&about_instance, NULL, &instance) == VK_SUCCESS, "start");

  VkPhysicalDevice physical;
  uint32_t found = 1;
  require(vkEnumeratePhysicalDevices(instance, &found, &physical) >= 0 && found == 1, "find its imitated GPU");

  const float priority = 1;
  const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, NULL, VK_TRUE};
  VkDeviceCreateInfo about_device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &feature, .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue, .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension};
  require(vkCreateDevice(physical, &about_device, NULL, &device) == VK_SUCCESS, "open its device");
}

static VkPipelineLayout create_layout(void) {
  VkDescriptorSetLayoutBinding slots[1 + STORAGE_BUFFERS] = {{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
  for (int slot = 1; slot <= STORAGE_BUFFERS; slot++) {
    slots[slot] = slots[0];
    slots[slot].binding = slot;
    slots[slot].descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
  VkDescriptorSetLayoutCreateInfo about_set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = 1 + STORAGE_BUFFERS, .pBindings = slots};
  VkDescriptorSetLayout set;
  require(vkCreateDescriptorSetLayout(device, &about_set, NULL, &set) == VK_SUCCESS, "lay out the bindings");

  VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, PUSH_CONSTANT_BYTES};
  VkPipelineLayoutCreateInfo about_layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &set, 1, &constants};
  VkPipelineLayout layout;
  require(vkCreatePipelineLayout(device, &about_layout, NULL, &layout) == VK_SUCCESS, "lay out the pipeline");
  return layout;
}

static VkPipeline compile(const char *path, VkPipelineLayout layout) {
  FILE *file = fopen(path, "rb");
  require(file && fseek(file, 0, SEEK_END) == 0, "open a shader");
  size_t size = ftell(file);
  uint32_t *code = malloc(size);
  rewind(file);
  require(fread(code, 1, size, file) == size, "read a shader");
  fclose(file);

  VkShaderModuleCreateInfo about_module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
  VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                           .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"};
  require(vkCreateShaderModule(device, &about_module, NULL, &stage.module) == VK_SUCCESS, "take a shader");
  VkComputePipelineCreateInfo about_pipeline = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
  about_pipeline.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  about_pipeline.stage = stage;
  about_pipeline.layout = layout;
  VkPipeline pipeline;
  VkResult result = vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &about_pipeline, NULL, &pipeline);
  vkDestroyShaderModule(device, stage.module, NULL);
  free(code);
  return result == VK_SUCCESS ? pipeline : VK_NULL_HANDLE;
}

static void print_statistics(VkPipeline pipeline) {
  PFN_vkGetPipelineExecutableStatisticsKHR statistics_of =
      (PFN_vkGetPipelineExecutableStatisticsKHR)vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR");
  VkPipelineExecutableInfoKHR executable = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, NULL, pipeline, 0};
  uint32_t count;
  statistics_of(device, &executable, &count, NULL);
  VkPipelineExecutableStatisticKHR *all = calloc(count, sizeof *all);
  for (uint32_t place = 0; place < count; place++) all[place].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
  statistics_of(device, &executable, &count, all);

  const char *separator = "";
  printf("{");
  for (uint32_t place = 0; place < count; place++) {
    if (all[place].format != VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR) continue;
    printf("%s\"%s\":%llu", separator, all[place].name, (unsigned long long)all[place].value.u64);
    separator = ",";
  }
  puts("}");
  free(all);
}

int main(int count, char **arguments) {
  create_device();
  VkPipelineLayout layout = create_layout();
  for (int place = 1; place < count; place++) {
    VkPipeline pipeline = compile(arguments[place], layout);
    if (pipeline == VK_NULL_HANDLE) puts("null");
    else print_statistics(pipeline);
    vkDestroyPipeline(device, pipeline, NULL);
  }
  return 0;
}
